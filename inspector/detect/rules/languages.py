"""More context words for the named rules, by a rule's name. The tables themselves have the English and the Chinese.

A row goes through German, French, Spanish, Portuguese, Russian, Japanese, Korean, Hindi and Arabic.
"""

CUES = {
    "password": r"""(?: zugangs | router | wlan | admin | start | master | initial )? (?: passw(?:ort|örter)
        | kennwort ) | wlan-?schlüssel | mot[ ]de[ ]passe | mdp | contrase[ñn]a
        | clave (?![ ](?:de[ ]api|única|catastral)) | senha | palavra[ -]passe | парол(?:ь|я|ем|ю) | パスワード
        | 비밀[ ]?번호 | 비번 | 패스워드 | पासवर्ड | كلم[ةه][ ](?:ال)?(?:مرور|سر) | (?:ال)?باس(?:و|وو)رد""",
    "one_time_code": r"""(?: bestätigungs | sicherheits | einmal | freischalt | verifizierungs | aktivierungs | zugangs
            | tür ) code | (?: sms-? | m | push | photo ) tan | tan (?= :?[ ](?:ist[ ]|lautet[ ])? \d{6} )
        | code[ ] (?: de[ ] (?: vérification | confirmation | sécurité | validation ) | d'accès | sms | secret )
        | digicode | c[oó]digo[ ] (?: de[ ] (?: verificaci[oó]n | confirmaci[oó]n | seguridad | acceso | verificação
        | confirmação | segurança | acesso ) | (?: del?[ ] | do[ ] )? sms )
        | код[ ] (?: подтверждения | из[ ]смс | из[ ]sms | доступа | (?:от[ ])? домофона ) | смс-код | одноразовый[ ]код
        | (?: 認証 | 確認 ) (?: コード | 番号 ) | ワンタイム(?: パスワード | コード ) | 인증[ ]?(?: 번호 | 코드 )
        | ओटीपी | सत्यापन[ ]कोड | (?: رمز | كود ) [ ] (?: التحقق | التفعيل | التأكيد | الدخول )""",
    "pin": r"""geheimzahl | code[ ](?:pin|confidentiel) | nip | пин(?:-?код)?(?![а-я]) | 暗証番号 | 핀[ ]?번호
        | पिन (?![ ]?कोड) | الرقم[ ]السري""",
    "card_security_code": r"""prüf(?:ziffer|nummer) | cryptogramme
        | c[oó]d(?:igo|\.)?[ ]de[ ]segur(?:ança|idad) (?= \D{0,12} \d{3} \b ) | цифры[ ](?:с[ ]оборота|сзади)
        | セキュリティ[ー]?コード | 보안[ ]?코드 | सीवीवी | رمز[ ]الأمان""",
    "backup_code": r"""wiederherstellungscode | code[ ]de[ ](?:secours|récupération)
        | c[oó]digo[ ]de[ ](?: respaldo | recuperaci[oó]n | recuperação ) | резервный[ ]код | バックアップコード
        | 백업[ ]?코드""",
    "named_key": r"""api-?schlüssel | clé[ ](?:d')?api | (?: clave | chave ) [ ] (?:d[ae][ ])? api | api[ -]ключ
        | apiキー | api[ ]?키""",
    "named_phone": r"""(?: telefon | handy | mobil | ruf ) (?:nummer)? | t[ée]l[ée]phone | tél | portable | tel[ée]fono
        | m[oó]vil | celular | telefone | telem[oó]vel | телефон[ау]? | тел\. | 電話(?:番号)? | 携帯(?:番号)?
        | 전화(?:번호)? | 휴대폰 | 핸드폰 | 연락처 | मोबाइल (?:[ ]नंबर)? | फ़?ोन (?:[ ]नंबर)? | (?:ال)?(?: هاتف | جوال
        | موبايل ) ي? | رقمي""",
    "username": r"""(?: be )? nutzername | nom[ ]d'utilisateur | identifiant | nombre[ ]de[ ]usuario | usu[aá]rio (?=:)
        | логин | имя[ ]пользователя | ユーザー(?: 名 | id ) | ログインid | 아이디 | यूज़?रनेम | اسم[ ]المستخدم""",
    "member_number": r"""(?: kunden | mitglieds | personal | matrikel ) nummer | numéro[ ](?:de[ ])? (?: client
        | d'adhérent ) | n[uú]mero[ ]de[ ] (?: cliente | s[oó]cio ) | (?: 会員 | 社員 | お客様 | 学籍 ) 番号 | (?: 회원
        | 고객 ) [ ]?번호 | 사번 | 학번""",
    "named_id": r"""steuer-?(?: id | nummer | identifikationsnummer ) | (?: sozialversicherungs
        | (?:personal)?ausweis ) nummer | (?: numéro | n° ) [ ] (?: de[ ]sécu(?:rité[ ]sociale)? | fiscal )
        | nie (?= :?[ ](?:es[ ])? [xyz] ) | nif | curp | rut | cédula | снилс | инн (?![а-я]) | マイナンバー | 個人番号
        | 주민(?:등록)?[ ]?번호 | आधार (?:[ ]नंबर)? | aadhar | pan[ ](?:card|number) | (?: رقم[ ] )? (?: الهوية | هويتي
        | الإقامة | إقامتي ) | الرقم[ ](?: القومي | الوطني )""",
    "passport": r"""(?:reise)?passnummer | reisepass | passeport | pas{1,2}aporte | (?:загран)?паспорта?
        | パスポート(?:番号)? | 旅券番号 | 여권(?:[ ]?번호)? | पासपोर्ट | جواز (?:[ ](?:ال)?سفري?)?""",
    "driving_licence": r"""führerschein(?:nummer)? | permis[ ]de[ ]conduire | (?: carnet | licencia ) [ ]de[ ]conducir
        | cnh | водительское[ ]удостоверение | 免許証?番号 | 면허[ ]?번호 | رخصة[ ]القيادة""",
    "medical_record": r"""(?:kranken)?versicherten(?:nummer)? | patientennummer | tarjeta[ ]sanitaria
        | cartão[ ](?:do[ ])?sus | полис[ ]омс | 保険証?番号 | 診察券番号 | 환자[ ]?번호 | رقم[ ]الملف[ ]الطبي""",
    "plate": r"""kennzeichen | immatriculation | matrícula | placa | госномер | 차량[ ]?번호 | رقم[ ]اللوحة""",
    "date_of_birth": r"""geburtsdatum | date[ ]de[ ]naissance | fecha[ ]de[ ]nacimiento | data[ ]de[ ]nascimento
        | дата[ ]рождения | 生年月日 | 생년월일 | जन्म[ ]?तिथि | تاريخ[ ](?: الميلاد | ميلادي )""",
    "named_card": r"""(?:kredit)?kartennummer | kreditkarte | numéro[ ]de[ ]carte | tarjeta | cartão
        | карт[аыуе] (?![а-я]) | カード番号 | 카드[ ]?번호 | कार्ड[ ]नंबर | (?:ال)?بطاق(?:ة|تي)""",
    "account_number": r"""kontonummer | numéro[ ]de[ ]compte | n[uú]mero[ ]d[ae][ ](?: cuenta | conta ) | clabe | cbu
        | номер[ ]сч[её]та | 口座番号 | 계좌(?:[ ]?번호)? | खाता[ ](?: संख्या | नंबर ) | رقم[ ](?: الحساب | حسابي )""",
    "named_postcode": r"""plz | postleitzahl | c[oó]d(?:e|igo)[ ]postal | cep | 郵便番号 | 〒 | 우편번호 | पिन[ ]?कोड
        | الرمز[ ]البريدي""",
    "other_code": r"""fehler(?:code)? | erreur | erro | ошибк[аиу] | エラー(?:コード)? | (?: 오류 | 에러 ) (?:[ ]?코드)?
        | (?:ال)?خطأ | modell | modèle | modelo | модель | 型番 | 모델명?""",
}

IS = r"""(?: (?: ist | lautet | war | est | c'est | était | es | era | é | это | был | है | hai | هو | هي ) (?=[ :])
    | [はが은는이가] )"""
"""What joins a context word to its value, as "is" does."""
