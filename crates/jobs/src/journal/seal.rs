//! The checksum that ends each line of version 2: `{…,"crc":"1234abcd"}`. It is the CRC-32 of the
//! bytes before its comma.

use std::io::Write;

const KEY: &[u8] = br#","crc":""#;
const LENGTH: usize = KEY.len() + br#"1234abcd"}"#.len();

fn seal_for(body: &[u8]) -> [u8; LENGTH] {
    let mut seal = [0; LENGTH];
    let (key, mut value) = seal.split_at_mut(KEY.len());
    key.copy_from_slice(KEY);
    write!(value, "{:08x}\"}}", crc32fast::hash(body)).expect("eight digits fit");
    seal
}

/// Appends a JSON object, with its checksum as one more key.
pub(super) fn append(object: &[u8], out: &mut Vec<u8>) {
    let body = object.strip_suffix(b"}").expect("a line is an object");
    out.extend(body);
    out.extend(seal_for(body));
}

/// Whether a line ends with its own checksum.
pub(super) fn is_intact(line: &[u8]) -> bool {
    line.split_last_chunk().is_some_and(|(body, seal)| seal_for(body) == *seal)
}

/// Whether a line goes on to the end of a checksum, right or wrong. One that was cut does not.
pub(super) fn is_present(line: &[u8]) -> bool {
    line.windows(LENGTH).any(|window| window.starts_with(KEY))
}
