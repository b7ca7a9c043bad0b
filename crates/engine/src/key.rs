use virants_virus::Position;
use virants_virus::vector::Simd;

/// A hash of a position's cells. It leaves out the lead, so positions that differ only in the
/// score share an entry, and the board and rules, so a table serves one board and one rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    /// Picks the slot in a table.
    pub index: u32,
    /// 64 further bits, which the slot must match.
    pub check: u64,
}

/// What a key stands for, so that different things about one position are kept apart.
#[derive(Clone, Copy)]
pub(crate) enum Topic {
    /// Whether the prover is to move.
    Exact(bool),
    /// The same, and the level of caution.
    Sketch(bool, u8),
    /// The same, and the plies that are left.
    Literal(bool, u16),
    /// The need.
    Lemma(i32),
    ShallowSearch,
    /// The plies that are left, if the limit is near.
    Guess(Option<u16>),
}

impl Topic {
    #[inline(always)]
    fn number(self) -> u64 {
        let (kind, proving, detail) = match self {
            Self::Exact(proving) => (0, proving, 0),
            Self::Sketch(proving, level) => (1, proving, level.into()),
            Self::Literal(proving, plies) => (2, proving, plies.into()),
            Self::Lemma(need) => (3, false, need as u32),
            Self::ShallowSearch => (4, false, 0),
            Self::Guess(plies) => (5, plies.is_some(), plies.unwrap_or(0).into()),
        };
        u64::from(detail) << 4 | kind << 1 | u64::from(proving)
    }
}

/// Odd constants with no structure: the words of a SplitMix64 stream.
const NOISE: [u64; 26] = {
    let (mut words, mut at) = ([0; 26], 0);
    while at < words.len() {
        words[at] = mix((at as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15)) | 1;
        at += 1;
    }
    words
};

const fn mix(word: u64) -> u64 {
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Key {
    /// The words go through NH, the sum of products in UMAC: with random constants, two inputs
    /// share their 128-bit sum with a chance of at most 2^-64.
    #[inline(always)]
    pub fn new<S: Simd>(position: &Position<S>, topic: Topic) -> Self {
        // Both fronts lie in the healthy cells, so a cell has five states and needs three sets.
        let sets = [position.healthy.cells(), position.mine.cells(), position.theirs.cells()];
        let mut sum = u128::from(topic.number().wrapping_add(NOISE[24])) * u128::from(NOISE[25]);
        for pair in 0..12 {
            let rows = &sets[pair / 4].0[pair % 4 * 4..];
            let a = (u64::from(rows[1]) << 32 | u64::from(rows[0])).wrapping_add(NOISE[2 * pair]);
            let b =
                (u64::from(rows[3]) << 32 | u64::from(rows[2])).wrapping_add(NOISE[2 * pair + 1]);
            sum = sum.wrapping_add(u128::from(a) * u128::from(b));
        }
        // Two Feistel rounds spread the sum's bits and lose none.
        let check = (sum >> 64) as u64 ^ mix(sum as u64);
        Self { index: (sum as u64 ^ mix(check)) as u32, check }
    }
}
