/// A seed from the system. It has 53 bits, so that every JSON reader keeps it whole.
pub fn fresh_seed() -> u64 {
    // A generator of our own would be copied by a fork, and give each child the same seeds.
    getrandom::u64().expect("the system has a source of randomness") >> 11
}

/// A short, stable name for some inputs, by which a journal recognizes them.
pub fn digest(inputs: impl IntoIterator<Item = Vec<u8>>) -> String {
    format!("{:016x}", inputs.into_iter().flatten().fold(0, absorb))
}

/// The [`digest`] of the first input, then of the first two, and so on.
pub fn running_digests(inputs: impl Iterator<Item = Vec<u8>>) -> impl Iterator<Item = String> {
    inputs.scan(0, |hash, input| {
        *hash = input.into_iter().fold(*hash, absorb);
        Some(format!("{hash:016x}"))
    })
}

fn absorb(hash: u64, byte: u8) -> u64 {
    Stream(hash ^ u64::from(byte)).word_at(0)
}

/// SplitMix64. Its state is one word and any place in it can be read at once, which is what
/// numbered tasks and the anthill's inner loop need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Stream(u64);

const STEP: u64 = 0x9e37_79b9_7f4a_7c15;

#[inline(always)]
fn begin_mixing(word: u64) -> u64 {
    (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

#[inline(always)]
fn finish_mixing(word: u64) -> u64 {
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

impl Stream {
    /// The stream of a seed. Nearby seeds give unrelated streams.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self(Self(seed).word_at(0))
    }

    /// The word `ahead` places on, without moving.
    #[inline(always)]
    pub fn word_at(self, ahead: u64) -> u64 {
        finish_mixing(begin_mixing(self.skip(ahead.wrapping_add(1)).0))
    }

    /// The next words. In two loops, more of their vector multiplications overlap.
    #[inline(always)]
    pub fn words<const N: usize>(mut self) -> [u64; N] {
        let mut words = [0; N];
        for word in &mut words {
            self = self.skip(1);
            *word = begin_mixing(self.0);
        }
        for word in &mut words {
            *word = finish_mixing(*word);
        }
        words
    }

    /// The stream that begins `ahead` places on.
    #[inline(always)]
    pub fn skip(self, ahead: u64) -> Self {
        Self(self.0.wrapping_add(ahead.wrapping_mul(STEP)))
    }

    /// The seed of task number `index`, with 53 bits like [`fresh_seed`].
    pub fn seed_for(self, index: u64) -> u64 {
        self.word_at(index) >> 11
    }

    /// The next 64 bits.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        let word = self.word_at(0);
        self.0 = self.0.wrapping_add(STEP);
        word
    }

    /// A number below `bound`, with a bias under `bound / 2^64`.
    #[inline(always)]
    pub fn below(&mut self, bound: usize) -> usize {
        Self::scale(self.word(), bound)
    }

    /// A number below each of some bounds, whose product must fit in 64 bits. They are the digits
    /// of one number below the product, drawn by Lemire's method, so they have no bias.
    #[inline(always)]
    pub fn below_each<const N: usize>(&mut self, bounds: [usize; N]) -> [usize; N] {
        let product: u64 = bounds.iter().map(|&bound| bound as u64).product();
        loop {
            let mut rest = self.word();
            let digits = bounds.map(|bound| {
                let scaled = u128::from(rest) * bound as u128;
                rest = scaled as u64;
                (scaled >> 64) as usize
            });
            if rest >= product || rest >= product.wrapping_neg() % product {
                return digits;
            }
        }
    }

    /// Maps a word to a number below `bound`.
    #[inline(always)]
    pub fn scale(word: u64, bound: usize) -> usize {
        ((u128::from(word) * bound as u128) >> 64) as usize
    }
}

#[test]
fn every_combination_of_digits_is_as_likely() {
    let (mut stream, mut counts) = (Stream::new(1), [[[0; 4]; 3]; 2]);
    for _ in 0..240_000 {
        let [a, b, c] = stream.below_each([2, 3, 4]);
        counts[a][b][c] += 1;
    }
    assert!(counts.as_flattened().as_flattened().iter().all(|n| (9_600..10_400).contains(n)));
}

#[test]
fn matches_the_published_splitmix64_words() {
    let mut stream = Stream(1_234_567);
    assert_eq!([stream.word(), stream.word()], [6457827717110365317, 3203168211198807973]);
}
