//! Runs batches of inputs in forked processes, so that a crash, an exit or a hang costs one input.

use crate::record::{progress, read_batch, Ending, Input, Manner, Progress, Record, MOST_UNSENT, PROGRESS};
use crate::{choices, coverage, parts, plan::plan, sequences, system, transcript};
use std::fs::{File, OpenOptions};
use std::io::{BufReader, Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd};

/// The timer only catches what steps cannot: a long loop inside std or a dependency.
const STEPS_PER_MILLISECOND: u64 = 1000;

static mut IS_FORK: bool = false;

pub fn serve() {
    let mut requests = BufReader::new(unsafe { File::from_raw_fd(system::dup(0)) });
    let mut replies = unsafe { File::from_raw_fd(system::dup(1)) };
    unsafe { PROGRESS = system::shared_memory(std::mem::size_of::<Progress>()).cast() };
    let outputs = [capture(1, b'o'), capture(2, b'e')];
    system::limit_resources();
    parts::arrange();
    std::panic::set_hook(Box::new(|panic| {
        let payload = panic.payload();
        let message = payload.downcast_ref::<&str>().map_or("", |message| message);
        progress().summary.overflowed |= message.starts_with("attempt to") && message.ends_with("overflow");
        progress().summary.wanted_too_much_memory |= message == "capacity overflow"
            || payload.downcast_ref::<String>().is_some_and(|message| message == "capacity overflow");
    }));
    loop {
        let (manner, inputs) = read_batch(&mut requests);
        for index in 0..2 {
            outputs[index].set_len(0).unwrap();
            unsafe { transcript::OUTPUTS[index].1.rewind().unwrap() };
        }
        progress().next_input = 0;
        while progress().next_input < inputs.len() {
            let (process, mut status) = (unsafe { system::fork() }, 0);
            if process == 0 {
                run_in_fork(manner, &inputs, &mut replies);
            }
            if process < 0 || unsafe { system::waitpid(process, &mut status, 0) } != process {
                return;
            }
            if progress().is_running {
                explain_death(status);
                reply(&mut replies);
            } else if status != 0 {
                return;
            }
        }
        send(&[], &mut replies);
    }
}

/// A transcript that is too long to keep is as good as one that never ends.
pub fn overflow() {
    if unsafe { IS_FORK } {
        coverage::stop_as_slow()
    }
    progress().summary.ending = Ending::Slow;
}

fn capture(stream: i32, letter: u8) -> File {
    let path = format!("{}/output-{}-{}", plan().folder, std::process::id(), stream);
    let file = OpenOptions::new().create(true).append(true).open(&path).unwrap();
    unsafe {
        transcript::OUTPUTS.push((letter, File::open(&path).unwrap()));
        system::dup2(file.as_raw_fd(), stream);
    }
    std::fs::remove_file(&path).unwrap();
    file
}

fn run_in_fork(manner: Manner, inputs: &[Input], replies: &mut File) -> ! {
    let run = progress();
    unsafe {
        (IS_FORK, system::HASH_SALT) = (true, manner.salt + run.next_input as u64 * (manner.salt != 0) as u64)
    };
    system::start_ticking(coverage::watch_for_deadlock);
    while run.next_input < inputs.len() {
        run.summary = unsafe { std::mem::zeroed() };
        (run.tape.len, run.probes.len, run.text.len, run.hidden.len, run.note.len) = (0, 0, 0, 0, 0);
        run.is_running = true;
        system::set_cpu_timer((manner.fuel / STEPS_PER_MILLISECOND).min(5000) as i64);
        choices::begin(&inputs[run.next_input]);
        transcript::begin(manner.describes);
        coverage::begin(manner.fuel);
        let has_unwound = std::panic::catch_unwind(sequences::drive).is_err();
        coverage::end();
        unsafe { transcript::IS_HIDDEN = false };
        transcript::collect_output();
        if has_unwound && run.summary.ending != Ending::GaveUp {
            run.summary.ending = Ending::Panicked;
            transcript::entry(b'p');
        }
        system::set_cpu_timer(0);
        reply(replies);
        if manner.is_isolated {
            break;
        }
    }
    unsafe { system::_exit(0) }
}

fn explain_death(status: i32) {
    let (run, signal) = (progress(), status & 0x7f);
    transcript::begin(false);
    transcript::collect_output();
    let complaint = b"memory allocation of";
    let last_words = &run.text.filled()[run.text.len.saturating_sub(300)..];
    // 9 is how the kernel ends a process when memory runs out.
    if signal == 9 || (signal != 0 && last_words.windows(complaint.len()).any(|words| words == complaint)) {
        run.summary.ending = Ending::OutOfMemory;
    } else if run.summary.ending == Ending::Slow || signal == system::CPU_TIMER_SIGNAL {
        run.summary.ending = Ending::Slow;
    } else {
        run.summary.ending = if signal == 0 { Ending::Exited } else { Ending::Crashed };
        transcript::entry(b'x');
        match signal {
            0 => transcript::put_formatted(format_args!("code {}", status >> 8 & 0xff)),
            _ => transcript::put_formatted(format_args!("signal {}", signal)),
        }
    }
}

fn reply(replies: &mut File) {
    let (run, mut bytes) = (progress(), Vec::with_capacity(2048));
    Record::write(run, &mut bytes);
    run.is_running = false;
    run.next_input += 1;
    let (start, end) = (run.unsent.len, run.unsent.len + bytes.len());
    if end > MOST_UNSENT {
        return send(&bytes, replies);
    }
    run.unsent.items[start..end].copy_from_slice(&bytes);
    run.unsent.len = end;
}

fn send(last: &[u8], replies: &mut File) {
    let unsent = &mut progress().unsent;
    if replies.write_all(unsent.filled()).is_err() || replies.write_all(last).is_err() {
        unsafe { system::_exit(3) }
    }
    unsent.len = 0;
}
