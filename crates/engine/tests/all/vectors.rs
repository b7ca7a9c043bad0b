//! Values that were computed outside the project.

use crate::common::{proved, resources, solved, vectors};
use virants_engine::{Aim, Bounds, Resources};

#[test]
fn exact_leads() {
    let files = [
        include_str!("../../../../testdata/solved.json"),
        include_str!("../../../../testdata/limited.json"),
    ];
    for (game, row) in files.into_iter().flat_map(vectors) {
        let lead = row["lead"].as_i64().unwrap() as i32;
        for threads in [1, 2] {
            let solution = solved(&game, true, None, resources(threads));
            assert_eq!(solution.bounds, Bounds { low: lead, high: lead }, "{row}");
            let proof = proved(&game, Aim::Margin, None, resources(threads));
            assert_eq!(proof.bounds(), solution.bounds, "{row}");
            let next = game.after(solution.best.unwrap());
            assert_eq!(solved(&next, true, None, resources(1)).bounds, solution.bounds, "{row}");
        }
    }
}

#[test]
fn quick_winners_from_the_first_move() {
    check_openings(0..6);
}

#[test]
#[ignore = "takes minutes"]
fn slow_winners_from_the_first_move() {
    check_openings(6..12);
}

fn check_openings(rows: std::ops::Range<usize>) {
    for (game, row) in vectors(include_str!("../../../../testdata/openings.json")).drain(rows) {
        for threads in [1, 2] {
            let plain = solved(&game, false, None, resources(threads)).bounds;
            let roomy = Resources::new(threads, 256).unwrap();
            for bounds in [plain, proved(&game, Aim::Winner, None, roomy).bounds()] {
                assert_eq!(bounds.result().name(), row["result"]);
            }
        }
    }
}
