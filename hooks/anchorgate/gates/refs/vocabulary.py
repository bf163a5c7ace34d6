"""Word lists that distinguish ticket references from similar text."""


def _parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STANDARDS = _parse_words(
    "ADR ANNEX ANSI ARINC ASCII ASTM BCP BIP BT CAIP CCITT CEP CIE CIP DIN DNS ECMA EIA EIP EN ERC ES ETSI FIPS FLIP "
    "IEC IEEE IETF ISO ITU JEP JIS JSR KEP MIL MISRA NEP NIP NIST OWASP PDEP PEP PKCS PSR REC RFC SLEP SLIP SMPTE "
    "SP SPEC SQL SRFI STANDARD STD TIA TR UAX UTR UTS WCAG XEP"
)
ADVISORIES = _parse_words("CAPEC CVE CWE GHSA MFSA OSV OSVDB PYSEC RHSA RUSTSEC USN ZDI")
ENCODINGS = _parse_words(
    "BASE BIG CESU CP EBCDIC EUC GB GBK GSM IBM ISCII KOI LATIN MS SJIS TIS UCS UNICODE UTF WINDOWS WTF"
)
ALGORITHMS = _parse_words(
    "ADLER AES BLAKE BLS CAMELLIA CBC CCM CFB CHACHA CRC CTR DH DSA ECDH ECDSA FNV GCM GOST HMAC KECCAK KEM LZ MD "
    "MODP MT OAEP PBKDF RC RIPEMD RSA SECP SHA SHAKE SM XTS XXH"
)
LICENSES = _parse_words("AFL AGPL APACHE BSD BSL BUSL BY CC CDDL EPL EUPL GFDL GPL LGPL LICENSE MIT MPL OFL SA")
IDENTIFIERS = _parse_words("EAN EPSG EUI GTIN IBAN ISBN ISSN NAD SKU SRID UPC UTM UUID WGS")
PRODUCTS = _parse_words(
    "AMD ARM AVX BERT CIFAR COVID FLOAT FP GPT IA IPV LLAMA MPEG PDP RESNET RGB RGBA RJ RS RTX UINT VGG VT YOLO YUV"
)
CONFERENCES = _parse_words("AAAI ACL COLT CVPR ICASSP ICML IJCAI KDD NIPS SIGGRAPH SIGIR UAI")
ERROR_CODES = _parse_words("DPI DPY ERR ERRNO ERROR HTTP HY ORA PLS SQLSTATE TNS")
DATE_TIME_CODES = _parse_words("CEST CET CST DD EDT EST FY GMT HH MM PDT PST UTC YY YYYY")
MONTHS = _parse_words("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC")
# `SIZE-1` is arithmetic, and `PHASE-2` is an ordinal.
QUANTITIES = _parse_words(
    "BITS COL COUNT CYCLE END HEIGHT INDEX LAYER LEN LENGTH LEVEL LINE MAX MIN NUM PART PHASE PRIO ROUND ROW RULE "
    "SIZE STAGE STEP TIER TOP TYPE WIDTH"
)
NON_TRACKER_KEYS = STANDARDS | ADVISORIES | CONFERENCES | LICENSES | ENCODINGS | ALGORITHMS
NON_TRACKER_KEYS |= IDENTIFIERS | PRODUCTS | ERROR_CODES | DATE_TIME_CODES | MONTHS | QUANTITIES
# With a short number these are versions, or items of a specification. With a long one they may be tracker keys.
VERSIONED_NAMES = _parse_words(
    "AC CASE CLANG CSS CUDA DDR DES DWARF FORTRAN FR GCC GEN HTML IE INT ITEM JAVA JDK LLVM MAC MSVC NFR NODE OAUTH "
    "PCI PDF PHP POSIX PYTHON RAID REQ RHEL SEC SMB SOC SOCKS SSE SSH SSL TC TLS UC USB VS WIN XML"
)

# A number after one of these is a ticket, even if it could be a color.
CITATION_WORDS = _parse_words(
    "close closed closes fix fixed fixes github gitlab jira trac re ref refs regression resolve resolved resolves "
    "revert reverts see xref after before cf per since until refer "
    "siehe behebt voir corrige ver veja см исправление исправлено "
    "修复 修復 修正 解决 参考 参见 参照 详见 关联 问题 수정 참고"
)
# These affect only a short number, which could otherwise be an ordinal.
WEAK_CITATION_WORDS = CITATION_WORDS | _parse_words("by for from in of via")
# A key that follows one of these and ends its clause is a ticket.
WORDS_BEFORE_KEY = _parse_words("by during for from in is under via")
CONNECTIVES = _parse_words("about also and as because if like on once or that to unless when with")
TICKET_NOUNS = _parse_words("backlog bug fix regression repro requirement ticket workaround")
TRACKER_NAMES = _parse_words("bugzilla github gitlab jira mantis redmine trac")
# A key after one of these is a ticket, whatever else the line says.
TRACKER_WORDS = TRACKER_NAMES | _parse_words(
    "bug bugfix closes fixes fixme hotfix issue resolves story task ticket todo youtrack"
)
DEFECT_WORDS = _parse_words(
    "bug bugfix bugs fix fixed fixes hotfix issue regression repro reproduces ticket workaround"
)
# A line with one of these describes the history of the code, so a key on it is probably a ticket.
HISTORY_WORDS = DEFECT_WORDS | _parse_words(
    "added backport because blocked broke broken caused implemented introduced kept landed lands merged needed once "
    "removed reported requested resolved reverted tracked tracks until will testing discussed migration"
)
# A key next to one of these is the name of a product or a document.
PRODUCT_NOUNS = _parse_words(
    "adapter algorithm band board boards bus cable camera card cipher connector controller cpu device devices display "
    "driver encoding family format interface kit manual model module modules processor protocol reference series spec "
    "specification standard"
)
HARDWARE_WORDS = _parse_words(
    "accelerometer adc antenna arduino barometer baud breakout chip chips chipset dac datasheet eeprom ghz gpio gyro "
    "gyroscope i2c imu khz lcd magnetometer mcu mhz microcontroller modem oled pcb peripheral pinout pwm sensor "
    "sensors servo transceiver uart voltage"
)
# Nouns whose ordinals or ids can have four or more digits.
HIGH_NUMBERED_NOUNS = _parse_words(
    "account block build customer error id invoice iteration line no number order port record room row sku user "
    "apartment apt badge booth locker receipt seat serial "
    "goroutine pid tid worker zeile ligne línea linha строка заказ 订单 编号"
)
NUMBERED_NOUNS = HIGH_NUMBERED_NOUNS | _parse_words(
    "argument attempt byte char character code column element entry frame index item message option packet page "
    "question rule step warning thread schritt étape paso passo шаг 步骤 手順 단계 第"
)
PUBLICATION_WORDS = _parse_words("vol volume report")
# After one of these, "issue" is a verb.
WORDS_BEFORE_VERB = _parse_words("and can could may might must not should then they we will would to")
COLOR_WORDS = _parse_words(
    "accent background bg black blue border color colors colour colours dark darker fg fill foreground gradient gray "
    "green grey hex light lighter orange palette purple red rgb rgba shade shadow solid stroke tint white yellow"
)
