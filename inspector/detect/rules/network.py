"""Network addresses and device ids."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from stdnum import imei

from inspector.detect.rules.rule import END, START, Check, Hit, Named, Rule, Shape, Value, compiled
from inspector.detect.rules.values import (
    BOLD_ID,
    ID,
    ID_CHECKS,
    LONG_NUMBER,
    NOT_OTHER_NUMBER,
    NUMBER,
    checksum,
    unlike,
)

# Not `is_private`, which also takes in the documentation ranges that people use as stand-ins for public addresses.
_INTERNAL = tuple(
    map(ip_network, "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 169.254.0.0/16 100.64.0.0/10 fc00::/7 fe80::/10".split())
)
_RESOLVERS = "8.8.8.8 8.8.4.4 1.1.1.1 1.0.0.1 9.9.9.9 114.114.114.114 223.5.5.5".split()
_RANGES = "192.168.0.0 10.0.0.0 172.16.0.0".split()
WELL_KNOWN = frozenset({*_RESOLVERS, *_RANGES})
_IPV4 = r"\d{1,3} (?: \.\d{1,3} ){3}"
_IP = rf"""(?<![\w.]) {_IPV4} (?!\w) (?!\.\d)
    | (?<![\w.]) (?<![\da-f:]:) (?= [\da-fA-F]{{0,4}} : [\da-fA-F]{{0,4}} : )
      (?: [\da-fA-F]{{1,4}}+ | (?=::) ) (?: ::? (?: {_IPV4} | [\da-fA-F]{{1,4}}+ ) ){{1,7}}+ (?: :: )? (?!\w)"""
_IP_GATE = r"\d\.\d{1,3}\.\d | :[\da-fA-F]{0,4}:"
_VERSION = compiled(
    r"""\b (?: versions? | ver | v | release | build | firmware | driver | upgrad\w+ | downgrad\w+
    | updat\w+ | patch | kernel
        | sdk | section | clause | chapter | oid ) \b | == | 版本 | 固件 | 升级 | 驱动 | 章节"""
)
_NETWORK = compiled(
    r"""\b (?: ip\w{0,2} | address | host | server | gateway | router | dns | ping | ssh | connect\w*
    | traffic | log[ ]?in
        | vpn ) \b | // | @ | 地址 | 服务器 | 网关"""
)


def _address(hit: Hit) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(hit.value)
    except ValueError:
        return None


def _points_to_somebody(hit: Hit) -> bool:
    address = _address(hit)
    if not address or address.is_loopback or address.is_multicast or hit.value.startswith(("0.", "255.")):
        return False
    return hit.value not in WELL_KNOWN


def _on_private_network(hit: Hit) -> bool:
    address = _address(hit)
    return address is not None and any(address in network for network in _INTERNAL)


def _is_internal(hit: Hit) -> bool:
    return _on_private_network(hit) or bool(
        compiled(r"(?: internal | intranet | 内网 | 内部 ) [ ]? ip \D{0,16} $").search(hit.before(30))
    )


def _is_no_version(hit: Hit) -> bool:
    """Whichever kind of word stands last before the number decides."""
    if ":" in hit.value or hit.value.startswith("192.168."):
        return True
    before = compiled(r"[.!?]\s | [\n。]").split(hit.before(60))[-1]
    version, network = (max((word.end() for word in kind.finditer(before)), default=0) for kind in (_VERSION, _NETWORK))
    return version <= network and not compiled(r"[a-z]/$").search(before) and not hit.after(1).startswith("版")


_IP_CHECKS = (
    Check("It is not a valid address.", _address),
    Check("It is a loopback address, a mask or a public resolver, and points to nobody.", _points_to_somebody),
    unlike(r"\w{0,3}::\w{0,3} | [a-fA-F:]+", "It looks like code."),
    Check("It looks like a version number.", _is_no_version),
)

RULES: tuple[Rule, ...] = (
    Shape(
        "public_ip",
        "IP Address",
        0.9,
        "It is a public IP address.",
        _IP,
        _IP_GATE,
        (*_IP_CHECKS, Check("It is on a private network.", lambda hit: not _is_internal(hit))),
    ),
    Shape(
        "internal_ip",
        "Internal IP",
        0.92,
        "It is an address on a private network.",
        _IP,
        _IP_GATE,
        (*_IP_CHECKS, Check("It is not on a private network.", _is_internal)),
    ),
    Shape(
        "intranet_host",
        "Intranet Entry Point",
        0.75,
        "It is the name of a VPN or intranet host.",
        r"""(?<![\w.@-]) (?: (?: vpn\d? | intranet | bastion ) (?: \.[a-z\d-]{2,40}+ ){2,5}
        | (?! self\. | java\. | com\. | org\. ) (?: [a-z\d-]{2,40}+\. ){1,5} (?: internal | corp
        | intranet | lan ) (?!\.\w) )
        (?![\w(])""",
        gate=r"\.[a-z\d]",
    ),
    Shape(
        "mac",
        "Network Identifier",
        0.93,
        "It has the form of a MAC address.",
        r"""(?i) (?<![a-z\d]) (?<!\b[\da-f]{2}[:-]) (?: [\da-f]{2} ([:-]) (?: [\da-f]{2}\1 ){4} [\da-f]{2}
        | (?=[\d.]{0,13}[a-f]) [\da-f]{4} (?: \.[\da-f]{4} ){2} ) (?!\w) (?![:.-][\da-f]{2})""",
        gate=r"[:.-] [\da-fA-F]{2,4} [:.-]",
        checks=(unlike(r"[\d-]+ | [fF:-]+ | [0:]+", "It is a list of numbers, or no device's address."),),
    ),
    Named(
        "named_mac",
        "Network Identifier",
        "a MAC address",
        r"mac (?: [ _]?address | 地址 )? | bssid",
        Value(r"[\da-fA-F]{2} (?: [ :-]?[\da-fA-F]{2} ){5} \b"),
    ),
    Named(
        "wifi_name",
        "Network Identifier",
        "a Wi-Fi network",
        r"ssid | (?: wi-?fi | network ) [ ]name | wi-?fi[ ]network | (?: wi-?fi | 无线网络? ) [ ]? 名[称字]?",
        Value(r"(?= [A-Za-z]{1,30}[\d_-] | \w[a-z]{0,30}[A-Z] ) [\w-]{3,32}+ (?:\.\w{1,8})?", quoted=True),
        score=0.85,
    ),
    Shape(
        "imei",
        "Device ID",
        0.85,
        "It is an IMEI whose checksum holds.",
        rf"{START} (?: 35 | 86 | 01 | 99 ) [ -]? \d{{6}} [ -]? \d{{6}} [ -]? \d {END}",
        gate=LONG_NUMBER,
        checks=(checksum(imei.is_valid), NOT_OTHER_NUMBER),
    ),
    Named(
        "device_id",
        "Device ID",
        "a device",
        rf"""imei\d? {NUMBER}? | meid | udid | iccid | imsi | idfa | serial {NUMBER}? | s/n
        | sn (?= [:码号] ) | service[ ]tag
        | (?: device | hardware | android | advertising ) [ _]?id | 序列号 | 设备[ ]?(?: id | 编?号 | 码 ) | 串号""",
        Value(rf"{START} \d{{2,8}} (?: [ ]\d{{1,7}} ){{2,4}} {END} | {ID}", BOLD_ID, ID_CHECKS, reach=30),
        score=0.92,
    ),
)
