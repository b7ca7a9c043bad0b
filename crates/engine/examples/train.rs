//! Makes one capture's weights from nothing: `train CAPTURE GENERATIONS FILE`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [capture, generations, file] = &arguments[..] else {
        return Err("usage: train CAPTURE GENERATIONS FILE".into());
    };
    let weights =
        virants_engine::train(capture.parse()?, generations.parse()?, |generation, errors| {
            eprintln!("{capture}, generation {generation}: off by {errors:.2?} cells");
        });
    Ok(std::fs::write(file, weights)?)
}
