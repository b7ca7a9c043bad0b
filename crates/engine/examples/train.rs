//! Makes one capture's weights from nothing: `train CAPTURE GENERATIONS FILE`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [capture, generations, file] = &arguments[..] else {
        return Err("usage: train CAPTURE GENERATIONS FILE".into());
    };
    let weights =
        virants_engine::train(capture.parse()?, generations.parse()?, |generation, lead| {
            if generation % 50 == 49 {
                eprintln!("{capture}, generation {}: off by {lead:.2} cells", generation + 1);
            }
        });
    Ok(std::fs::write(file, weights)?)
}
