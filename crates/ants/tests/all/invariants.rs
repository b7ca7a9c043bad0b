//! What holds in every hill, under every option.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use virants_ants::{Ant, Anthill, Hooks, Pause, Settings, Throw, Work};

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

/// Big maps, from too dense for loners to too few ants.
fn colonies() -> impl Strategy<Value = Anthill> {
    let fights = prop::sample::select(&["pair", "group"]);
    let options = (32..600i64, prop::sample::select(&[4, 8]), any::<bool>(), fights);
    let ants = prop_oneof![60..80i64, 80..20_000i64];
    (options, ants, any::<u64>()).prop_map(|((rows, near, torus, fights), ants, seed)| {
        let size = (rows, 270_000 / rows);
        let settings = Settings::from_values(size, near, torus, fights, 30_000).unwrap();
        Anthill::populated(settings, ants as u64, seed, &Default::default()).unwrap()
    })
}

/// Takes a tick, in which no ant may jump, and after which no two may be left side by side.
fn step(hill: &mut Anthill) {
    let Settings { rows, cols, torus, neighbors, .. } = hill.settings();
    let before: Vec<_> = hill.living().map(|ant| (ant, hill.position(ant).unwrap())).collect();
    assert_eq!(hill.proceed(&mut Work::step(hill)), Ok(Pause::Done));
    let gap = |a: u32, b, size| a.abs_diff(b).min(if torus { size - a.abs_diff(b) } else { size });
    for (ant, from) in before {
        let to = hill.position(ant).unwrap_or(from);
        let (down, across) = (gap(from.0, to.0, rows), gap(from.1, to.1, cols));
        assert!(down.max(across) <= 1 && down + across <= neighbors as u32 / 4);
        assert_eq!(hill.neighbors(ant), []);
    }
}

/// Runs with every scripted throw left to the hill's own stream.
fn run_scripted(hill: &mut Anthill, ticks: u64) {
    let mut work = Work::run(hill, Some(ticks));
    loop {
        match hill.proceed(&mut work).unwrap() {
            Pause::Done => return,
            Pause::Throw(..) => {
                let throw = Throw::from_number(hill.draw(3) as i64 + 1).unwrap();
                hill.answer_throw(&mut work, throw);
            }
            pause => assert_eq!(pause, Pause::Breath),
        }
    }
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
            assert_eq!(hill.last_throw(ids[0], ids[1]).unwrap(), Some(throw));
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
                0 => hill.run(Some(turn as u64)).unwrap(),
                1 => prop_assert_eq!(hill.proceed(&mut Work::wander(ant)), Ok(Pause::Done)),
                2 => prop_assert_eq!(hill.proceed(&mut Work::play(ant)), Ok(Pause::Done)),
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
        hill.run(None).unwrap();
        check(&mut hill);
        prop_assert!(hill.population() <= 1);
        let deaths = hill.lives().iter().filter_map(|life| life.death);
        prop_assert_eq!(deaths.filter(|death| death.killer.is_none()).count(), destroyed);
    }

    #[test]
    fn stepping_equals_running_and_no_ant_jumps(mut hill in hills()) {
        let mut whole = hill.clone();
        whole.run(Some(1500)).unwrap();
        while hill.population() > 1 && hill.tick() < 1500 {
            step(&mut hill);
        }
        prop_assert_eq!(hill, whole);
    }

    #[test]
    fn a_quick_duel_equals_the_general_fight(mut hill in hills()) {
        let mut scripted = Anthill::new(hill.settings(), hill.seed()).unwrap();
        for _ in 0..hill.population() {
            scripted.add(None, None, Hooks { moves: false, throws: true }).unwrap();
        }
        // Fewer native ants would take the shortcut for calms.
        while hill.population() > 12 {
            hill.run(Some(1)).unwrap();
            run_scripted(&mut scripted, 1);
        }
        prop_assert_eq!((hill.log(), hill.map()), (scripted.log(), scripted.map()));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_colony_goes_the_same_way_stepped_run_or_reloaded(mut hill in colonies()) {
        let mut whole = hill.clone();
        for (ticks, throws) in [(20, false), (130, false), (3, true)] {
            whole.run(Some(ticks)).unwrap();
            (0..ticks).for_each(|_| step(&mut hill));
            check(&mut whole);
            prop_assert!(hill == whole);
            hill = Anthill::from_bytes(&hill.to_bytes(&[]).unwrap()).unwrap().0;
            // Every ant must be known on its cell: one that is put beside it meets it.
            for hill in [&mut hill, &mut whole] {
                for ant in hill.living().take(10).collect::<Vec<_>>() {
                    let (row, col) = hill.position(ant).unwrap();
                    let beside = Some((row, col.checked_sub(1).unwrap_or(1)));
                    if let Ok(new) = hill.add(None, beside, Hooks { moves: false, throws }) {
                        prop_assert!(hill.neighbors(new).contains(&ant));
                    }
                }
            }
        }
        run_scripted(&mut hill, 50);
        run_scripted(&mut whole, 50);
        check(&mut whole);
        prop_assert!(hill == whole);
    }
}

#[test]
fn loners_leave_as_many_survivors_as_ordinary_ticks() {
    for (near, torus) in [(4, true), (8, false)] {
        let settings = Settings::from_values((512, 512), near, torus, "pair", 10_000).unwrap();
        // While a scripted ant lives, every ant takes an ordinary turn.
        let [quick, ordinary] = [false, true].map(|throws| {
            let left = std::array::from_fn::<_, 40, _>(|run| {
                let mut hill = Anthill::new(settings, 2 * run as u64 + u64::from(throws)).unwrap();
                (0..8000).for_each(|_| _ = hill.add(None, None, Hooks { moves: false, throws }));
                run_scripted(&mut hill, 40);
                hill.population() as f64
            });
            let mean = left.iter().sum::<f64>() / 40.0;
            (mean, (left.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 39.0 / 40.0).sqrt())
        });
        let allowed = 4.0 * quick.1.hypot(ordinary.1);
        assert!((quick.0 - ordinary.0).abs() < allowed, "{quick:?} {ordinary:?}");
    }
}
