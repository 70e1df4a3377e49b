//! The encodings that carry bytes as ASCII text: Base64, uuencoding and quoted-printable.
//!
//! Ruby's decoders pass over or stop at malformed text in ways of their own, which programs rely on.

const BASE64: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const NOT_A_DIGIT: u8 = u8::MAX;
const BASE64_VALUES: [u8; 256] = {
    let (mut values, mut value) = ([NOT_A_DIGIT; 256], 0);
    while value < 64 {
        values[BASE64[value] as usize] = value as u8;
        value += 1;
    }
    values
};

/// Writes each three bytes as four digits of six bits.
fn write_sextets(bytes: &[u8], digit: impl Fn(u8) -> u8, padding: u8, out: &mut Vec<u8>) {
    let digits = |[a, b, c]: [u8; 3]| [a >> 2, a << 4 | b >> 4, b << 2 | c >> 6, c].map(|sextet| digit(sextet & 63));
    let (groups, rest) = bytes.as_chunks();
    out.extend(groups.iter().flat_map(|&group| digits(group)));
    if let [first, more @ ..] = rest {
        let mut last = digits([*first, more.first().copied().unwrap_or(0), 0]);
        last[rest.len() + 1..].fill(padding);
        out.extend(last);
    }
}

fn join_sextets(sextets: &[u8]) -> Vec<u8> {
    let join = |[a, b, c, d]: [u8; 4]| [a << 2 | b >> 4, b << 4 | c >> 2, c << 6 | d];
    let (groups, rest) = sextets.as_chunks();
    let last = std::array::from_fn(|place| rest.get(place).copied().unwrap_or(0));
    let mut bytes = groups.iter().copied().chain([last]).map(join).collect::<Vec<_>>().into_flattened();
    bytes.truncate(sextets.len() * 3 / 4);
    bytes
}

/// How many bytes go on a line, for a directive's count.
fn bytes_per_line(count: usize) -> usize {
    if count <= 2 { 45 } else { count / 3 * 3 }
}

/// A `count` of zero means one line with no end.
pub fn encode_base64(bytes: &[u8], count: usize, out: &mut Vec<u8>) {
    for line in bytes.chunks(if count == 0 { usize::MAX } else { bytes_per_line(count) }) {
        write_sextets(line, |sextet| BASE64[usize::from(sextet)], b'=', out);
        out.extend((count != 0).then_some(b'\n'));
    }
}

/// Passes over what is not a digit, and stops at padding.
pub fn decode_base64(text: &[u8]) -> Vec<u8> {
    let mut sextets = Vec::with_capacity(text.len());
    for &byte in text {
        match BASE64_VALUES[usize::from(byte)] {
            NOT_A_DIGIT if byte == b'=' && sextets.len() % 4 >= 2 => break,
            NOT_A_DIGIT => {}
            sextet => sextets.push(sextet),
        }
    }
    join_sextets(&sextets)
}

/// `None` unless `text` is exactly what encoding would give.
pub fn decode_strict_base64(text: &[u8]) -> Option<Vec<u8>> {
    let (bytes, mut canonical) = (decode_base64(text), Vec::with_capacity(text.len()));
    encode_base64(&bytes, 0, &mut canonical);
    (canonical == text).then_some(bytes)
}

pub fn uuencode(bytes: &[u8], count: usize, out: &mut Vec<u8>) {
    let digit = |sextet| if sextet == 0 { b'`' } else { b' ' + sextet };
    for line in bytes.chunks(bytes_per_line(count.min(63))) {
        out.push(digit(line.len() as u8));
        write_sextets(line, digit, b'`', out);
        out.push(b'\n');
    }
}

/// Takes the lines that it decodes from `text`.
pub fn uudecode(text: &mut &[u8]) -> Vec<u8> {
    fn take(text: &mut &[u8], test: impl Fn(u8) -> bool) -> Option<u8> {
        text.first().copied().filter(|&byte| test(byte)).inspect(|_| *text = &text[1..])
    }
    let is_in_line = |byte| !b"\r\n".contains(&byte);
    let (value, mut bytes) = (|digit: u8| digit.wrapping_sub(b' ') & 63, Vec::new());
    let most = text.len() * 3 / 4;
    while let Some(length) = take(text, |byte| matches!(byte, b'!'..=b'`')).map(value) {
        let end = most.min(bytes.len() + usize::from(length));
        while bytes.len() < end && !text.is_empty() {
            let group = [(); 4].map(|()| take(text, |byte| byte < b'a' && is_in_line(byte)).map_or(0, value));
            bytes.extend(join_sextets(&group));
        }
        bytes.truncate(end);
        // A line may end in a checksum.
        take(text, is_in_line);
        take(text, |byte| byte == b'\r');
        take(text, |byte| byte == b'\n');
    }
    bytes
}

pub fn encode_quoted_printable(bytes: &[u8], count: usize, out: &mut Vec<u8>) {
    const SOFT_BREAK: &[u8] = b"=\n";
    let (longest, mut line_start) = (if count <= 1 { 72 } else { count }, out.len());
    for &byte in bytes {
        match byte {
            b'\n' => {
                if matches!(out[line_start..], [.., b' ' | b'\t']) {
                    out.extend_from_slice(SOFT_BREAK);
                }
                out.push(byte);
                line_start = out.len();
            }
            b'\t' | b' '..=b'<' | b'>'..=b'~' => out.push(byte),
            _ => out.extend_from_slice(format!("={byte:02X}").as_bytes()),
        }
        if out.len() - line_start > longest {
            out.extend_from_slice(SOFT_BREAK);
            line_start = out.len();
        }
    }
    if out.len() > line_start {
        out.extend_from_slice(SOFT_BREAK);
    }
}

/// From a malformed escape on, the text stays as it is.
pub fn decode_quoted_printable(mut text: &[u8]) -> Vec<u8> {
    let (digit, mut bytes) = (|byte: &u8| char::from(*byte).to_digit(16), Vec::with_capacity(text.len()));
    loop {
        text = match text {
            [b'=', b'\n', rest @ ..] | [b'=', b'\r', b'\n', rest @ ..] => rest,
            [b'=', high, low, rest @ ..] if let Some((high, low)) = digit(high).zip(digit(low)) => {
                bytes.push((high << 4 | low) as u8);
                rest
            }
            [] | [b'=', ..] => return [&bytes, text].concat(),
            [byte, rest @ ..] => {
                bytes.push(*byte);
                rest
            }
        };
    }
}
