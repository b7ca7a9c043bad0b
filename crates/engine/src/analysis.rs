use virants_virus::Color;

/// What the engine makes of a position. Leads are the first player's cells minus the second's.
#[derive(Clone, Debug, PartialEq)]
pub struct Analysis {
    /// The move that the engine would play.
    pub best: Color,
    /// The expected final lead.
    pub lead: f64,
    /// The expected final lead after each color.
    pub values: [f64; 5],
    /// The play that the engine expects, beginning with `best`.
    pub line: Vec<Color>,
    /// How many plies the estimate looked ahead.
    pub depth: u16,
    /// The positions visited.
    pub nodes: u64,
}
