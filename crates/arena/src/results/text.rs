//! A result in words. The terminal, a notebook and the page all use these.

use std::fmt;
use std::sync::Arc;

use virants_base::text::{printable, shown_name};

use crate::ratings::Estimate;
use crate::{Figures, Forfeits, HouseScore, MatchReport, Placing, TournamentReport};

/// A figure with its sign, or a dash if there were no games to make it from.
fn signed(value: f64, decimals: usize) -> String {
    let text = format!("{value:+.decimals$}");
    match text.trim_matches(['-', '0', '.']) {
        "NaN" => "-".into(),
        "" => text.replace('-', "+"),
        _ => text,
    }
}

fn percent(share: f64) -> String {
    if share.is_nan() { "-".into() } else { format!("{:.1}%", 100.0 * share) }
}

fn range(Estimate { low, high, .. }: Estimate, decimals: usize) -> String {
    format!("{} to {}", signed(low, decimals), signed(high, decimals))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl MatchReport {
    /// Who played, and how much.
    pub fn heading(&self) -> String {
        let [one, other] = self.bots.each_ref().map(|name| shown_name(name));
        let games = self.wins + self.draws + self.losses;
        format!("{one} against {other}: {games} games, seed {}", self.seed)
    }

    /// The score, the lead, the Elo and any sequential test.
    pub fn lines(&self) -> Vec<String> {
        let Self { wins, draws, losses, lead, elo, .. } = *self;
        if wins + draws + losses == 0 {
            return Vec::new();
        }
        let mean = format!("lead {} cells (95%: {})", signed(lead.value, 1), range(lead, 1));
        let lead = match self.forfeited_pairs {
            0 => mean,
            _ if lead.value.is_nan() => "no lead, since every pair has a forfeit".into(),
            pairs => format!("{mean}, without {} with a forfeit", counted(pairs, "pair")),
        };
        let test = self.llr.map(|llr| {
            let verdict = self.accepted.map(|accepted| format!("{} accepted", accepted.name()));
            let verdict = verdict.unwrap_or("undecided".into());
            format!("SPRT {verdict}, log-likelihood ratio {llr:.2}")
        });
        let score = percent(self.score);
        let lines = [
            format!("won {wins}, drew {draws}, lost {losses}: {score} of the points"),
            lead,
            format!("Elo {} (95%: {})", signed(elo.value, 0), range(elo, 0)),
        ];
        lines.into_iter().chain(test).collect()
    }
}

impl Placing {
    /// The titles of its [`cells`](Self::cells).
    pub const COLUMNS: [&str; 8] =
        ["score", "won", "drew", "lost", "lead", "forfeits", "Elo", "95% range"];

    /// Its figures, as they stand in a table.
    pub fn cells(&self) -> [String; 8] {
        [
            percent(self.score),
            self.wins.to_string(),
            self.draws.to_string(),
            self.losses.to_string(),
            signed(self.lead, 1),
            self.forfeits.to_string(),
            signed(self.elo.value, 0),
            range(self.elo, 0),
        ]
    }
}

impl HouseScore {
    /// Its score against each of some house bots, and then against all, as they stand in a table.
    pub fn cells(&self, house: &[Arc<str>]) -> Vec<String> {
        let each = house.iter().map(|bot| self.against.get(bot).copied().unwrap_or(f64::NAN));
        each.chain([self.score]).map(percent).collect()
    }
}

impl TournamentReport {
    /// How much was played. Whoever knows a contest's seed can work out its boards, so that is left out.
    pub fn heading(&self) -> String {
        let terms = match self.sandbox {
            None => format!("seed {}", self.seed),
            Some(true) => "in the sandbox".into(),
            Some(false) => "without the sandbox".into(),
        };
        format!("{} games, {terms}", self.games)
    }

    /// The remarks on entries, and how each that was edited has done against the house.
    fn notes(&self) -> Vec<String> {
        let remark = |(name, remarks): (&String, &Vec<String>)| {
            format!("{}: {}", shown_name(name), printable(&remarks.join("; ")))
        };
        let score = |row: &HouseScore| {
            format!("{}{}", percent(row.score), if row.is_current { " (now)" } else { "" })
        };
        let progress = |rows: &[HouseScore]| {
            let scores: Vec<String> = rows.iter().map(score).collect();
            format!(
                "{} against the house, by version: {}",
                shown_name(&rows[0].bot),
                scores.join(", ")
            )
        };
        let edited =
            self.house_scores.chunk_by(|a, b| a.bot == b.bot).filter(|rows| rows.len() > 1);
        self.remarks.iter().map(remark).chain(edited.map(progress)).collect()
    }

    /// The titles, and a row for each bot: its place, name, figures, and points against each bot.
    pub fn table(&self) -> Vec<Vec<String>> {
        let titles = ["", "bot"].into_iter().chain(Placing::COLUMNS).map(String::from);
        let opponents = self.standings.iter().map(|row| format!("vs {}", row.label));
        let row = |row: &Placing| {
            let points =
                row.points.iter().map(|points| points.map_or("-".into(), |it| it.to_string()));
            let name = [row.label.clone(), shown_name(&row.bot)];
            name.into_iter().chain(row.cells()).chain(points).collect()
        };
        [titles.chain(opponents).collect()]
            .into_iter()
            .chain(self.standings.iter().map(row))
            .collect()
    }
}

impl Figures {
    /// What keeps it from being all that was asked for.
    pub fn caveats(&self) -> Vec<String> {
        let mut caveats = Vec::new();
        if self.unplayed() > 0 {
            let games = self.games();
            let planned = games + self.unplayed();
            caveats.push(format!("Unfinished: {games} of {planned} games have been played."));
        }
        if let Self::Tournament(TournamentReport { unused_boards: unused @ 1.., .. }) = self {
            let unused = counted(*unused, "board");
            caveats.push(format!(
                "It leaves out {unused} of its file: to play all, remove `pairs` from contest.toml."
            ));
        }
        caveats
    }

    /// The lines below it: the forfeits, any notes, the caveats, and where its games came from.
    pub fn footnotes(&self) -> Vec<String> {
        let games = self.games();
        let origin = match self.played().unwrap_or(games) {
            played if played >= games => None,
            0 => Some(format!("No game was played: all {games} came from the journal.")),
            played => {
                Some(format!("Played {played} now; {} came from the journal.", games - played))
            }
        };
        let forfeits = self.forfeits().iter().map(Forfeits::to_string);
        let notes = if let Self::Tournament(report) = self { report.notes() } else { Vec::new() };
        forfeits.chain(notes).chain(self.caveats()).chain(origin).collect()
    }
}

impl fmt::Display for Forfeits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { bot, games, account, .. } = self;
        write!(out, "{} forfeited {games} of its games; in the first it {account}", shown_name(bot))
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match(report) => {
                writeln!(out, "{}", report.heading())?;
                report.lines().iter().try_for_each(|line| writeln!(out, "  {line}"))?;
            }
            Self::Tournament(report) => {
                writeln!(out, "{}", report.heading())?;
                write_table(out, report.table())?;
                for (name, reason) in &report.unqualified {
                    let lines: Vec<String> = reason.lines().map(printable).collect();
                    writeln!(
                        out,
                        "{} did not qualify: {}",
                        shown_name(name),
                        lines.join("\n    ")
                    )?;
                }
            }
        }
        self.footnotes().iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

fn write_table(out: &mut fmt::Formatter<'_>, mut table: Vec<Vec<String>>) -> fmt::Result {
    const NAME: usize = 1;
    const POINTS: usize = 2 + Placing::COLUMNS.len();
    // A terminal has little room.
    table[0][POINTS..].iter_mut().for_each(|title| *title = title.replace("vs ", ""));
    let width = |column: usize| table.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<usize> = (0..table[0].len()).filter_map(width).collect();
    for row in &table {
        for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
            match column {
                NAME => write!(out, " {cell:width$}")?,
                POINTS => write!(out, " | {cell:>width$}")?,
                _ => write!(out, "  {cell:>width$}")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
