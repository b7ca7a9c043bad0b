/// A partition of some of the opponent's colors: for each color, in 3 bits, the number of its
/// group from 1, or 0 for none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::solver) struct Groups(pub u16);

impl Groups {
    pub const ALL_IN_ONE: Self = Self(0o11111);

    /// A group for each of these colors.
    pub fn apart(colors: u8) -> Self {
        let singles = (0..5).map(|color| 1 << color).filter(|single| single & colors != 0);
        singles
            .zip(1..)
            .fold(Self::default(), |groups, (single, number)| groups.with(single, number))
    }

    #[inline(always)]
    pub fn number(self, color: usize) -> usize {
        usize::from(self.0) >> (3 * color) & 7
    }

    /// With colors that were in no group put into one.
    #[inline(always)]
    pub fn with(self, colors: u8, number: usize) -> Self {
        debug_assert_eq!(colors & !self.colors(0), 0, "a color is in one group");
        let spread =
            (0..5).fold(0, |bits, color| bits | (u16::from(colors) >> color & 1) << (3 * color));
        Self(self.0 | (spread * number as u16))
    }

    /// The mask of a group.
    #[inline(always)]
    pub fn colors(self, number: usize) -> u8 {
        (0..5).fold(0, |mask, color| mask | u8::from(self.number(color) == number) << color)
    }

    /// The masks of the groups, in order.
    #[inline(always)]
    pub fn masks(self) -> impl Iterator<Item = u8> {
        (1..=5).map(move |number| self.colors(number)).take_while(|&mask| mask != 0)
    }
}
