//! Runs a command in a thread pool of its own.
//!
//! A forked child inherits rayon's global pool without its threads, and would wait for them
//! forever. A pool that ends with its command leaves nothing to inherit. It also lets a user
//! function run commands while the pool of its evaluation waits for it.

use std::{io, thread};

/// The stack size of each thread, equal to that of a main thread.
const STACK_BYTES: usize = 8 << 20;

/// Runs `command` in a new pool, and returns once every thread of the pool has exited.
pub fn run_in_new_pool<T: Send>(command: impl FnOnce() -> T + Send) -> io::Result<T> {
    let mut threads = Vec::new();
    let pool = rayon::ThreadPoolBuilder::new()
        .spawn_handler(|pool_thread| {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            threads.push(builder.spawn(|| pool_thread.run())?);
            Ok(())
        })
        .build()
        .map_err(io::Error::other)?;
    let value = pool.install(command);
    drop(pool);
    for thread in threads {
        // The pool propagates the panics of its jobs, so the thread's own result is empty.
        thread.join().ok();
    }
    Ok(value)
}
