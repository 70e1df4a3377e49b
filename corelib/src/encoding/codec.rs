//! Single characters to and from Unicode, for the encodings that keep no state between characters.

use super::{CharBytes, Charset, Scheme};
use encoding_rs as web;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;
use smallvec::smallvec;
use truby_runtime::Encoding;

#[derive(Clone, Copy)]
pub enum Codec {
    Ascii,
    Unicode(Scheme),
    /// The control characters from 0x80 to 0x9F, then the upper part of a web encoding.
    Iso(&'static web::Encoding),
    /// A web encoding, without the control characters that fill its gaps.
    Web(&'static web::Encoding),
    /// The same for a family of which this is the oldest member: only the characters that pass the test.
    Subset(&'static web::Encoding, fn(&[u8]) -> bool),
    Dos(&'static TableType),
}

/// The characters that JIS X 0208 and the web's tables, which follow Windows, map differently: the former's first.
const JIS_VARIANTS: [(char, char); 7] =
    [('〜', '～'), ('‖', '∥'), ('−', '－'), ('¢', '￠'), ('£', '￡'), ('¬', '￢'), ('—', '―')];

impl Codec {
    pub fn of(encoding: Encoding) -> Option<Codec> {
        let name = encoding.name();
        let labelled = || web::Encoding::for_label(name.as_bytes());
        Some(match name {
            _ if encoding.scheme().is_unicode() => Codec::Unicode(encoding.scheme()),
            "US-ASCII" | "ASCII-8BIT" => Codec::Ascii,
            "ISO-8859-16" => Codec::Iso(web::ISO_8859_16),
            "TIS-620" => Codec::Subset(web::WINDOWS_874, |char| char[0] > 0xa0),
            "macRoman" => Codec::Web(web::MACINTOSH),
            "macCyrillic" | "macUkraine" => Codec::Web(web::X_MAC_CYRILLIC),
            "Shift_JIS" => Codec::Subset(web::SHIFT_JIS, |char| !matches!(char, [0x87 | 0xed.., _])),
            "EUC-JP" => Codec::Subset(web::EUC_JP, |char| !matches!(char, [0xad | 0xf5.., _])),
            "EUC-KR" => Codec::Subset(web::EUC_KR, |char| char.iter().all(|&byte| byte > 0xa0)),
            "GB2312" => Codec::Subset(web::GBK, |char| char.iter().all(|&byte| byte > 0xa0)),
            "Big5" | "CP950" => Codec::Subset(
                web::BIG5,
                |char| !matches!(char, [..0xa1 | 0xfa.. | 0xc7 | 0xc8, _] | [0xc6, 0xa1..=0xfe]),
            ),
            "Windows-31J" | "SJIS-DoCoMo" | "SJIS-KDDI" | "SJIS-SoftBank" => Codec::Web(web::SHIFT_JIS),
            "eucJP-ms" | "CP51932" => Codec::Web(web::EUC_JP),
            "CP949" => Codec::Web(web::EUC_KR),
            "CP951" => Codec::Web(web::BIG5),
            "Windows-1258" | "IBM864" => return None,
            _ if encoding.is_dummy() => return None,
            _ if name.starts_with("ISO-8859") => Codec::Iso(labelled()?),
            _ if let Some(page) = name.strip_prefix("IBM").or(name.strip_prefix("CP")) => {
                Codec::Dos(DECODING_TABLE_CP_MAP.get(&page.parse().ok()?)?)
            }
            _ => Codec::Web(labelled()?),
        })
    }

    fn follows_jis(self) -> bool {
        matches!(self, Codec::Subset(table, _) if table == web::SHIFT_JIS || table == web::EUC_JP)
    }

    /// The Unicode character for the bytes of one valid character.
    pub fn decode(self, char: &[u8]) -> Option<char> {
        match (self, char) {
            (Codec::Unicode(scheme), _) => char::from_u32(scheme.decode(char)?.0),
            (_, &[byte @ ..0x80]) | (Codec::Iso(_), &[byte @ ..0xa0]) => Some(byte.into()),
            (Codec::Ascii, _) => None,
            (Codec::Dos(table), _) => table.decode_string_checked(char)?.chars().find(|char| !char.is_control()),
            (Codec::Subset(_, is_member), _) if !is_member(char) => None,
            (Codec::Iso(table) | Codec::Web(table) | Codec::Subset(table, _), _) => {
                let text = table.decode_without_bom_handling_and_without_replacement(char)?;
                let decoded = text.chars().next().filter(|char| !char.is_control())?;
                let variant =
                    JIS_VARIANTS.iter().find(|pair| pair.1 == decoded && char.len() == 2 && self.follows_jis());
                Some(variant.map_or(decoded, |pair| pair.0))
            }
        }
    }

    pub fn encode(self, char: char) -> Option<CharBytes> {
        let is_it = |bytes: &CharBytes| self.decode(bytes) == Some(char);
        match self {
            Codec::Unicode(scheme) => scheme.encode(char.into()),
            _ if char.is_ascii() => Some(smallvec![char as u8]),
            Codec::Ascii => None,
            Codec::Iso(_) if char < '\u{a0}' => Some(smallvec![char as u8]),
            Codec::Dos(_) => (0x80..=0xff).map(|byte| smallvec![byte]).find(is_it),
            Codec::Iso(table) | Codec::Web(table) | Codec::Subset(table, _) => {
                let variant = JIS_VARIANTS.iter().find(|pair| pair.0 == char && self.follows_jis());
                let text = variant.map_or(char, |pair| pair.1).to_string();
                let (bytes, _, failed) = table.encode(&text);
                let encoded = (!failed).then(|| CharBytes::from_slice(&bytes)).filter(is_it);
                encoded.or_else(|| (table == web::EUC_JP).then(|| supplementary_kanji(char))?)
            }
        }
    }
}

/// JIS X 0212 in EUC-JP, which the web only decodes.
fn supplementary_kanji(char: char) -> Option<CharBytes> {
    static TABLE: std::sync::LazyLock<rustc_hash::FxHashMap<char, [u8; 3]>> = std::sync::LazyLock::new(|| {
        let all = (0xa1..=0xfe).flat_map(|row| (0xa1..=0xfe).map(move |cell| [0x8f, row, cell]));
        all.filter_map(|bytes| Some((Codec::Web(web::EUC_JP).decode(&bytes)?, bytes))).collect()
    });
    TABLE.get(&char).map(|bytes| CharBytes::from_slice(bytes))
}
