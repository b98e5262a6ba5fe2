//! Times relu(x W), 256 to 128 at each batch size and 8 to 8 at one: op by op, as a program, and as
//! the same program through the C ABI, which shows what the wrapper adds.

mod timing;

use tenon::{sys, DType, Device, Object, Program, Result};
use timing::time;

fn main() -> Result<()> {
    let cpu = Device::cpu()?;
    let layers = [1, 8, 16, 32, 64, 128].map(|batch| (batch, 256, 128));
    println!("batch inputs   op by op    program      raw C   (microseconds)");
    for (batch, inputs, outputs) in [(1, 8, 8)].into_iter().chain(layers) {
        let weight = cpu.random_key(1).random_normal(&[inputs, outputs]);
        let x = cpu.random_key(batch).random_normal(&[batch, inputs]);
        tenon::eval(&[&x, &weight])?;
        let input = cpu.placeholder(DType::F32, &[batch, inputs]);
        let program = Program::compile(&[&input], &[input.matmul(&weight).relu()], None)?;

        let op_by_op = || tenon::eval(&[x.matmul(&weight).relu()]);
        let wrapped = || program.run(&[&x]).map(drop);
        let raw = || unsafe {
            let mut y = 0;
            assert_eq!(sys::tn_run(0, program.raw(), &x.raw(), 1, &mut y, 1), 0);
            sys::tn_release(y);
            Ok(())
        };
        let [op_by_op, wrapped, raw] = time([&op_by_op, &wrapped, &raw])?;
        println!("{batch:5} {inputs:6} {op_by_op:10.2} {wrapped:10.2} {raw:10.2}");
    }
    Ok(())
}
