use virants_virus::Color;

/// The moves that a game went on with. A strategy that agrees with them serves its next positions too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Line(u64);

impl Line {
    /// A digit takes this many, and the next move has the lowest.
    const BITS: u32 = 3;

    /// As many as fit.
    pub fn of(moves: &[Color]) -> Self {
        let kept = moves.iter().take((u64::BITS / Self::BITS) as usize);
        Self(kept.rev().fold(0, |digits, color| digits << Self::BITS | u64::from(color.digit())))
    }

    #[inline]
    pub fn first(self) -> Option<Color> {
        let digit = (self.0 % (1 << Self::BITS)) as usize;
        Color::ALL.get(digit.checked_sub(1)?).copied()
    }

    /// What is left of it after a move with any of these colors, which is nothing if that leaves it.
    pub fn after(self, colors: u8) -> Self {
        let is_followed = self.first().is_some_and(|next| colors >> next.index() & 1 == 1);
        if is_followed { Self(self.0 >> Self::BITS) } else { Self::default() }
    }
}
