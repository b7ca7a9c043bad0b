//! What `solve --stats` prints.

use serde_json::{Map, Value, json};
use virants_engine::{Activity, Spent, Statistics};

pub fn as_json(statistics: &Statistics) -> Value {
    let phase = |activity: Activity| {
        let Spent { nodes, time } = statistics.spent(activity);
        (activity.name().to_owned(), json!({"nodes": nodes, "seconds": time.as_secs_f64()}))
    };
    json!({
        "phases": Map::from_iter(Activity::ALL.map(phase)),
        "shallow_nodes": statistics.shallow_nodes,
        "proved_questions": statistics.proved_questions,
        "failed_questions": statistics.failed_questions,
        "failed_nodes": statistics.failed_nodes,
        "peak_lemmas": statistics.peak_lemmas,
    })
}

pub fn as_text(statistics: &Statistics) -> String {
    let all: u64 = Activity::ALL.map(|activity| statistics.spent(activity).nodes).iter().sum();
    let share = |nodes: u64| format!("{:.0}%", 100.0 * nodes as f64 / all.max(1) as f64);
    let mut lines = vec![format!("{:8}{:>12}{:>7}{:>9}", "phase", "nodes", "share", "seconds")];
    for activity in Activity::ALL {
        let Spent { nodes, time } = statistics.spent(activity);
        let name = activity.name();
        let seconds = time.as_secs_f64();
        lines.extend(
            (nodes > 0).then(|| format!("{name:8}{nodes:12}{:>7}{seconds:9.3}", share(nodes))),
        );
    }
    let Statistics { proved_questions, failed_questions, peak_lemmas, .. } = statistics;
    lines.extend([
        format!("The shallow search took {} of the nodes.", share(statistics.shallow_nodes)),
        format!("Questions: {proved_questions} proved, and {failed_questions} given up."),
        format!(
            "The outlines of those given up took {} of the nodes.",
            share(statistics.failed_nodes)
        ),
        format!("The most lemmas at once: {peak_lemmas}."),
    ]);
    lines.join("\n") + "\n"
}
