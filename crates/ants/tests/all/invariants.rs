//! What holds in every hill, under every option.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use virants_ants::{
    Ant, Anthill, HillError, Hooks, Kind, Moves, Pause, Settings, Throw, Throws, Until, Walls, Work,
};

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
        let mut hill = Anthill::new(settings, seed).unwrap();
        hill.populate(ants as u64).unwrap();
        hill
    })
}

fn kinds() -> impl Strategy<Value = (Throws, Moves, u32, bool)> {
    let throws = ["random", "rock", "paper", "copy", "beat"].map(|name| name.parse().unwrap());
    let throws = [&throws[..], &[Throws::Weighted([1.0, 2.0, 0.0])]].concat();
    let moves = &[Moves::Wander, Moves::Wander, Moves::Stay, Moves::Hunt, Moves::Flee];
    (prop::sample::select(throws), prop::sample::select(moves), 0..9u32, any::<bool>())
}

/// Hills with kinds, and with or without walls.
fn laboratories() -> impl Strategy<Value = Anthill> {
    let kinds = prop::collection::vec(kinds(), 1..4);
    (hills(), kinds, any::<bool>(), 1..5i64).prop_map(|(plain, kinds, has_walls, max_ties)| {
        let settings = plain.settings().with_max_ties(max_ties).unwrap();
        let shape = (settings.rows as usize, settings.cols as usize);
        let walls = Walls::new(shape, |row, col| has_walls && (3 * row + col) % 7 == 6).unwrap();
        let mut hill = Anthill::with_walls(settings, Some(walls), plain.seed()).unwrap();
        for (number, &(throws, moves, sight, fights_own)) in
            kinds.iter().enumerate().cycle().take(plain.population())
        {
            let kind = Kind { name: number.to_string(), throws, moves, sight, fights_own };
            let added = hill.add(None, None, &kind, Hooks::default());
            assert!(matches!(added, Ok(_) | Err(HillError::Full { .. })));
        }
        hill
    })
}

/// Adds a plain ant, or one that is asked for its throws.
fn add(hill: &mut Anthill, at: Option<(u32, u32)>, throws: bool) -> Result<Ant, HillError> {
    hill.add(None, at, &Kind::plain(), Hooks { throws, ..Hooks::default() })
}

/// Takes a tick by the plain stepper alone, with a reload after the first turn.
fn take_turns(hill: &mut Anthill) {
    let last_tick = hill.tick() + 1;
    let mut is_reloaded = false;
    while hill.next_up(last_tick, usize::MAX).is_some() {
        hill.finish(Work::turn()).unwrap();
        if !std::mem::replace(&mut is_reloaded, true) {
            *hill = Anthill::from_bytes(&hill.to_bytes(&[]).unwrap()).unwrap().0;
        }
    }
}

fn assert_turns_equal_steps(mut hill: Anthill, ticks: u64) {
    let mut stepped = hill.clone();
    for _ in 0..ticks {
        stepped.finish(Work::step(&stepped)).unwrap();
        take_turns(&mut hill);
        assert!(hill == stepped, "tick {}", hill.tick());
    }
    check(&mut hill);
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
    let mut work = Work::run(hill, Some(ticks), Until::OneAnt);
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
    assert_eq!(hill.population_by_tick(None).last(), Some(&(hill.population() as i64)));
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
                    add(&mut hill, None, false).is_ok()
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
    fn the_accelerators_go_the_plain_steppers_way(hill in prop_oneof![hills(), laboratories()]) {
        assert_turns_equal_steps(hill, 40);
    }

    #[test]
    fn a_run_that_is_called_a_stalemate_is_one(mut hill in laboratories(), by_kind in any::<bool>()) {
        let until = if by_kind { Until::OneKind } else { Until::OneAnt };
        hill.finish(Work::part_of_run(&hill, 300, until)).unwrap();
        if hill.is_over(until, true) && !hill.is_over(until, false) {
            let living_kinds = |hill: &Anthill| hill.counts().iter().filter(|&&count| count > 0).count();
            let before = (hill.population(), living_kinds(&hill));
            hill.run(Some(300)).unwrap();
            prop_assert_eq!(living_kinds(&hill), before.1);
            prop_assert!(by_kind || hill.population() == before.0);
        }
    }

    #[test]
    fn a_script_that_throws_at_random_fights_as_a_plain_ant(mut hill in hills()) {
        let mut scripted = Anthill::new(hill.settings(), hill.seed()).unwrap();
        for _ in 0..hill.population() {
            add(&mut scripted, None, true).unwrap();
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
    fn a_colony_goes_the_same_way_by_turns(hill in colonies()) {
        assert_turns_equal_steps(hill, 8);
    }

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
                    if let Ok(new) = add(hill, beside, throws) {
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

/// While they are few, hunters look at every ant, as `near` does. Many share a quadtree.
#[test]
fn a_far_sighted_hunter_steps_toward_a_nearest_stranger() {
    for seed in 0..24u64 {
        let size = [(70, 90), (3, 1500), (520, 520)][seed as usize % 3];
        let settings = Settings::from_values(
            size,
            4 + 4 * (seed as i64 / 3 % 2),
            seed / 6 % 2 == 1,
            "pair",
            999,
        );
        let mut hill = Anthill::new(settings.unwrap(), seed).unwrap();
        let sight = if seed < 12 { 1000 } else { 25 };
        for (name, count) in [("many", 150), ("some", 12), ("few", 2)] {
            let kind = Kind { moves: Moves::Hunt, sight, fights_own: false, ..Kind::named(name) };
            (0..count).for_each(|_| _ = hill.add(None, None, &kind, Hooks::default()).unwrap());
        }
        for _ in 0..4 {
            // A reloaded hill has no quadtree yet, so this also checks that one is kept up to date.
            let mut reloaded = Anthill::from_bytes(&hill.to_bytes(&[]).unwrap()).unwrap().0;
            for hill in [&mut hill, &mut reloaded] {
                hill.run(Some(3)).unwrap();
            }
            assert!(hill == reloaded);
        }
        for ant in hill.living().collect::<Vec<_>>() {
            assert_hunts(&mut hill, ant, sight);
        }
    }
}

fn assert_hunts(hill: &mut Anthill, ant: Ant, sight: u32) {
    let Settings { rows, cols, torus, neighbors, .. } = hill.settings();
    let gap = |a: u32, b, size| a.abs_diff(b).min(if torus { size - a.abs_diff(b) } else { size });
    let steps = |hill: &Anthill, other| {
        let [from, to] = [ant, other].map(|it| hill.position(it).unwrap());
        let [down, across] = [gap(from.0, to.0, rows), gap(from.1, to.1, cols)];
        if neighbors as u8 == 4 { down + across } else { down.max(across) }
    };
    let mut strangers = hill.near(ant, sight);
    strangers.retain(|&other| hill.kind_number(other) != hill.kind_number(ant));
    let Some(nearest) = strangers.first().map(|&other| steps(hill, other)) else { return };
    let is_free = hill.neighbors(ant).is_empty();
    strangers.retain(|&other| steps(hill, other) == nearest);
    hill.finish(Work::wander(ant)).unwrap();
    assert!(!is_free || strangers.iter().any(|&other| steps(hill, other) == nearest - 1));
}

#[test]
fn loners_leave_as_many_survivors_as_ordinary_ticks() {
    for (near, torus) in [(4, true), (8, false)] {
        let settings = Settings::from_values((512, 512), near, torus, "pair", 10_000).unwrap();
        // While a scripted ant lives, every ant takes an ordinary turn.
        let [quick, ordinary] = [false, true].map(|throws| {
            let left = std::array::from_fn::<_, 40, _>(|run| {
                let mut hill = Anthill::new(settings, 2 * run as u64 + u64::from(throws)).unwrap();
                (0..8000).for_each(|_| _ = add(&mut hill, None, throws));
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
