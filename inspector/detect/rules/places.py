"""Addresses, postal codes and coordinates."""

from inspector.detect.rules.rule import END, HAN, LETTER, START, UPPER, Check, Named, Rule, Shape, Value
from inspector.detect.rules.values import MONTH, near, unlike

_WORD = rf"[{UPPER}] [{LETTER}'-]{{1,24}}+"
_HOUSE = r"\d{1,5} [A-Za-z]? (?: [-/]\d{1,4} )? \b"
_UNIT = r"""(?: (?i: apt | apartment | suite | ste | unit | flat | floor | room | building
    | bldg ) \.? [ ] \#? | \#[ ]? )
    (?: [A-Z]?-?\d{1,5}[A-Za-z]? | [A-Z] ) \b"""
_STREET_KIND = r"""(?: Street | Avenue | Road | Boulevard | Lane | Drive | Court | Place | Terrace
    | Way | Close | Crescent
    | Circle | Square | Parkway | Highway | Trail | Gardens | Grove | Mews | Row | Plaza | Alley | Loop | Parade | Quay
    | Walk | Broadway | (?: St | Ave | Rd | Blvd | Ln | Dr | Ct | Pl | Pkwy | Hwy | Sq
    | Cres ) (?: \.(?=,|[ ][a-z\#]|[ ]Apt) )? )
    (?![\w'])"""
_UK_POSTCODE = r"[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? [ ] \d[ABD-HJLNP-UW-Z]{2}"
_CANADIAN_POSTCODE = r"[ABCEGHJ-NPRSTVXY]\d[A-Z] [ ] \d[A-Z]\d"
_POSTCODE = rf"(?: {_UK_POSTCODE} | {_CANADIAN_POSTCODE} | \d{{4}}[ ][A-Z]{{2}}\b | \d{{4,6}} (?:-\d{{3,4}})? ) {END}"
_TOWN = rf"""(?! (?: I'\w+ | And | But | Please | Phone | Email | Tel | My | The | Thanks? | Dear | {MONTH}
    | \w{{3,6}}day ) \b )
    (?: St\.[ ] )? {_WORD} (?: [ ]{_WORD} ){{0,2}} (?![:\w@])"""
# Towns follow a comma. A new line belongs to the address only if it holds a postal code.
_REST = rf"""(?: ,?[ \n] {_UNIT} )?
    (?: (?: ,[ \n] | \n (?= [^\n:]{{0,40}}? \b {_POSTCODE} ) | [ ] (?= {_TOWN} ,?[ ] (?:[A-Z]{{2}}[ ])? {_POSTCODE} ) )
        (?: {_POSTCODE} [ ] {_TOWN} | {_POSTCODE} | (?: {_WORD}[ ] ){{1,3}}? {_POSTCODE} | {_TOWN} ) ){{0,4}}"""
_PARTICLE = (
    r"(?: (?: de | du | des | la | le | del | della | di | da | do | dos | los | las | von | der ) [ ] | [dl]' )"
)
_NAMED = rf"{_PARTICLE}{{0,2}} {_WORD} (?: [ ] {_PARTICLE}{{0,2}} {_WORD} ){{0,3}}"
# Chinese has no spaces: an address starts after the last character that belongs to the sentence around it.
_PLACE_CHAR = rf"""(?: (?! [在是到于的我你您他她们了住址往至给为从去寄送把这那个与及或离近和就要请将有括被搬进回] )
    [{HAN}] | 和(?=平) )"""
_CHINESE_PART = (
    r"""(?: [ ]? [A-Za-z\d一二三四五六七八九十-]{1,6} [ ]? (?: 号楼 | 号院 | 单元 | [号弄栋幢座楼层室房] ) )"""
)
_ESTATE = r"(?: 小区 | 花园 | 公寓 | 大厦 | 广场 | 中心 | 家园 | 新村 | 苑 | 园区 )"
_FLAT = rf"{_CHINESE_PART}{{0,5}} (?: (?<=[元楼层栋幢座]) \d{{3,4}} (?!\w) )?"

RULES: tuple[Rule, ...] = (
    Shape(
        "street_address",
        "Detailed Address",
        0.85,
        "It has the form of a street address.",
        rf"""(?: \b {_UNIT} ,?[ ] )? {START} {_HOUSE} ,?[ ] (?: (?: [NSEW]\.? | St\. | \d{{1,3}}(?:st|nd|rd|th)
        | {_WORD} ) [ ] ){{1,4}}?
        {_STREET_KIND} (?: [ ]{_STREET_KIND} )? (?: [ ] (?: [NS][EW] | North | South | East | West ) \b )? {_REST}""",
        gate=r"\d[A-Za-z]?,?[ ][A-Z\d]",
        checks=(
            unlike(
                r"(?:19|20)\d\d,.* | .*(?: Supreme | High | District )[ ]Court.* | .*Wall[ ]Street", "It is a name."
            ),
        ),
    ),
    Shape(
        "typed_address",
        "Detailed Address",
        0.7,
        "It has the form of a street address, after words that lead to one.",
        rf"""(?i) \b (?: at | to | is | address:? ) [ ] (?P<value> {_HOUSE} [ ]
        (?: (?! (?: the | a | on | of | in | to | for | per | min\w* | miles? | hours? | km
        | blocks? ) \b ) [a-z]{{2,20}}+ [ ] ){{1,2}}?
        (?: street | st | avenue | ave | road | rd | lane | blvd | boulevard | drive | crescent
        | terrace ) \b (?: ,?[ ]{_UNIT} )? )""",
        gate=r"\d[A-Za-z]?[ ][A-Za-z]",
    ),
    Shape(
        "european_address",
        "Detailed Address",
        0.85,
        "It has the form of a street address.",
        rf"""(?<![\w{LETTER}]) (?: {_HOUSE} (?:[ ]bis)? ,?[ ] (?i: rue | avenue | boulevard | allée | chemin
        | impasse | quai ) [ ] {_NAMED}
          | (?: Via | Viale | Piazza | Corso | Calle | Avenida | Carrer | Paseo | Rua | Rue | ul\.
          | Ulica ) [ ] {_NAMED} ,?[ ] {_HOUSE}
          | (?: [{UPPER}][{LETTER}-]{{2,24}}? (?: stra(?:ß|ss)e | str\. | weg | platz | gasse | allee | damm
          | straat | gracht | laan
              | gatan | vägen | vej ) | {_WORD} [ ] (?: Stra(?:ß|ss)e | Str\. | Weg | Platz
              | Allee ) ) [ ] {_HOUSE} ) {_REST}""",
        gate=r"\d (?: ,?[ ](?i:[rabciq]) | (?<=[a-zà-ÿ.,][ ]\d) )",
    ),
    Shape(
        "post_box",
        "Detailed Address",
        0.85,
        "It is a post office box.",
        rf"\b (?i: P\.?[ ]?O\.?[ ]Box ) [ ] \d{{1,6}} {_REST}",
        gate=r"[Bb]ox[ ]\d",
    ),
    Shape(
        "chinese_address",
        "Detailed Address",
        0.8,
        "It has the form of a street address.",
        rf"""{_PLACE_CHAR}{{2,30}} (?: [路街道巷弄村] | 胡同 ) [ ]? [\d一二三四五六七八九十百-]{{1,6}} [ ]?
        (?: 号[楼院]? | 弄 ) (?![线码])
        (?: {_PLACE_CHAR}{{0,8}} {_ESTATE} (?: [ ]? \d{{1,4}}[A-Z] \b )? )? {_FLAT}""",
        gate=r"[路街道巷弄村同] [ ]? [\d一二三四五六七八九十百-]{1,6} [ ]? [号弄]",
        checks=(unlike(r".*(?: 知道 | 报道 | 频道 | 通道 | 思路 ).*", "It only ends like the name of a street."),),
    ),
    Shape(
        "chinese_estate",
        "Detailed Address",
        0.8,
        "It names a building and a door.",
        rf"{_PLACE_CHAR}{{2,30}} {_ESTATE} (?= [ ]?[A-Z\d] ) {_CHINESE_PART} {_FLAT}",
        gate=rf"{_ESTATE} [ ]? [A-Z\d]",
    ),
    Shape(
        "postcode",
        "Zip Code",
        0.75,
        "It has the form of a British or Canadian postal code.",
        rf"{START} (?: {_UK_POSTCODE} | {_CANADIAN_POSTCODE} ) {END}",
        gate=r"[ ]\d[A-Z]",
    ),
    Named(
        "named_postcode",
        "Zip Code",
        "a postal code",
        r"zip (?:[ _]?code)? | post(?:al)? [ _]?code | 邮编 | 邮政编码",
        Value(rf"{_POSTCODE} | (?i: [a-z]{{1,2}}\d[a-z\d]? [ ]? \d[a-z][a-z\d] ) \b"),
    ),
    Shape(
        "coordinates",
        "Precise Location",
        0.8,
        "It is a latitude and a longitude.",
        r"(?<![\w.-]) (?<!\d,[ ]) -?[1-8]?\d\.\d{4,15} [,、] [ ]? -?1?\d?\d\.\d{4,15} (?!\d) (?!,[ ]?-?\d)",
        gate=r"\d\.\d{4}",
        checks=(
            Check(
                "It looks like a pair of small numbers, and no word nearby speaks of a place.",
                lambda hit: (
                    abs(float(hit.value.partition(".")[0])) > 9
                    or near(r"gps | coord | locat | lat | map | i'm[ ]at | 坐标 | 位置 | 定位", "a place").passes(hit)
                ),
            ),
        ),
    ),
    Shape(
        "marked_coordinates",
        "Precise Location",
        0.92,
        "It is a latitude and a longitude.",
        r"""(?<![\w.]) \d\d? (?: \.\d{2,15} °? | ° [\d.'′" ]{2,16}? ) [ ]?[NS] [,、]? [ ]?
            \d{1,3} (?: \.\d{2,15} °? | ° [\d.'′" ]{2,16}? ) [ ]?[EW] \b
        | (?: \b(?i:lat(?:itude)?) | [北南]纬 | 纬度 ) [":= ]{0,3} -?\d\d?\.\d{2,15} [°度]? [,、 "]{0,4}
            (?: (?i:lo?ng?(?:itude)?) | [东西]经 | 经度 ) [":= ]{0,3} -?\d{1,3}\.\d{2,15}""",
        gate=r"\d\.\d\d | °",
    ),
)
