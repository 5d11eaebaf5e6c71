//! A language of integers and truth values: Fahrenheit to Celsius, spliced into "is freezing".
//!
//! `cargo run -p stellate-graph --example weather [table|dot|c]`

use stellate_graph::{Graph, dsl};

dsl! {
    struct Weather;
    impl[] Integers for i64 {
        fn minus(a, b: i64) -> i64 as Sub { a - b } c "$0 - $1";
        fn times(a, b: i64) -> i64 as Mul { a * b } c "$0 * $1";
        fn over(a, b: i64) -> i64 as Div { a / b } c "$0 / $1";
        fn at_most(a, b: i64) -> bool { a <= b } c "$0 <= $1";
    }
}

fn celsius() -> Graph<Weather, i64, i64> {
    Graph::<Weather, i64, i64>::build("celsius", |_, fahrenheit| {
        ((fahrenheit - 32) * 5 / 9).named("celsius")
    })
}

fn is_freezing() -> Graph<Weather, i64, bool> {
    Graph::<Weather, i64, bool>::build("is freezing", |g, fahrenheit| {
        g.splice(&celsius(), fahrenheit.named("fahrenheit")).at_most(0).named("freezing")
    })
}

fn main() {
    let graph = is_freezing();
    match std::env::args().nth(1).as_deref() {
        Some("dot") => print!("{}", graph.trace(23).to_dot()),
        Some("c") => print!("{}", graph.to_c()),
        _ => print!("{}", graph.trace(23)),
    }
}

#[test]
fn water_freezes_and_boils() {
    assert_eq!([32, 212, -40].map(|degrees| celsius().run(degrees)), [0, 100, -40]);
    assert_eq!([23, 32, 41].map(|degrees| is_freezing().run(degrees)), [true, true, false]);
}
