//! What holds in every hill, under every option.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use virants_ants::{Ant, Anthill, Hooks, Pause, Settings, Work};

fn hills() -> impl Strategy<Value = Anthill> {
    let side = || prop_oneof![1..4i64, 1..60i64];
    let fights = prop::sample::select(&["pair", "group"]);
    let options = (side(), side(), prop::sample::select(&[4, 8]), any::<bool>(), fights);
    (options, 1..80i64, any::<u64>()).prop_map(|((rows, cols, near, torus, fights), ants, seed)| {
        let settings = Settings::from_values((rows, cols), near, torus, fights, ants + 2).unwrap();
        let mut hill = Anthill::new(settings, seed).unwrap();
        hill.populate(ants.min(rows * cols) as u64).unwrap();
        hill
    })
}

fn check(hill: &mut Anthill) {
    let (map, cols) = (hill.map(), hill.settings().cols);
    assert_eq!(map.iter().filter(|&&id| id != 0).count(), hill.population());
    assert_eq!(hill.population_by_tick().last(), Some(&(hill.population() as i64)));
    for ant in hill.living() {
        let (row, col) = hill.position(ant).unwrap();
        assert_eq!(map[(row * cols + col) as usize], hill.id(ant));
        assert_eq!(hill.holder(hill.id(ant)), Some(ant));
    }
    let mut last = HashMap::new();
    for round in hill.log() {
        for (me, you) in [(0, 1), (1, 0)] {
            let life = &hill.lives()[round.ants[me].index()];
            assert!(life.born <= round.tick && life.death.is_none_or(|end| round.tick <= end.tick));
            last.insert((round.ants[me], round.ants[you]), round.throws[me]);
        }
    }
    for (ant, life) in (0..).map(Ant).zip(hill.lives()) {
        assert_eq!(life.death.is_none(), hill.is_alive(ant));
        if let Some(killer) = life.death.and_then(|death| death.killer) {
            assert_eq!(last[&(killer, ant)] as u8 % 3 + 1, last[&(ant, killer)] as u8);
        }
    }
    for ((who, whom), throw) in last {
        let ids = [who, whom].map(|ant| hill.id(ant));
        if ids.map(|id| hill.holder(id)) == [Some(who), Some(whom)] {
            assert_eq!(hill.last_throw(ids[0], ids[1]), Some(throw));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_hill_stays_whole(mut hill in hills(), actions in prop::collection::vec(0..6u32, 30)) {
        let mut destroyed = 0;
        for (turn, action) in actions.into_iter().enumerate() {
            let ant = Ant((turn * 7 % hill.lives().len()) as u32);
            match action {
                0 => hill.run(Some(turn as u64)),
                1 => prop_assert_eq!(hill.proceed(&mut Work::wander(ant)), Pause::Done),
                2 => prop_assert_eq!(hill.proceed(&mut Work::play(ant)), Pause::Done),
                3 => {
                    destroyed += usize::from(hill.is_alive(ant));
                    hill.destroy(ant);
                }
                _ => prop_assert_eq!(
                    hill.check_room(1).is_ok(),
                    hill.add(None, None, Hooks::default()).is_ok()
                ),
            }
            check(&mut hill);
        }
        hill.run(None);
        check(&mut hill);
        prop_assert!(hill.population() <= 1);
        let deaths = hill.lives().iter().filter_map(|life| life.death);
        prop_assert_eq!(deaths.filter(|death| death.killer.is_none()).count(), destroyed);
    }

    #[test]
    fn stepping_equals_running_and_no_ant_jumps(mut hill in hills()) {
        let mut whole = hill.clone();
        whole.run(Some(1500));
        let Settings { rows, cols, torus, neighbors, .. } = hill.settings();
        while hill.population() > 1 && hill.tick() < 1500 {
            let before: Vec<_> = hill.living().map(|ant| (ant, hill.position(ant).unwrap())).collect();
            prop_assert_eq!(hill.proceed(&mut Work::step(&hill)), Pause::Done);
            for (ant, from) in before {
                let to = hill.position(ant).unwrap_or(from);
                let gap = |a: u32, b, size| if torus { a.abs_diff(b).min(size - a.abs_diff(b)) } else { a.abs_diff(b) };
                let (down, across) = (gap(from.0, to.0, rows), gap(from.1, to.1, cols));
                prop_assert!(down.max(across) <= 1 && down + across <= neighbors as u32 / 4);
            }
        }
        prop_assert_eq!(hill, whole);
    }
}
