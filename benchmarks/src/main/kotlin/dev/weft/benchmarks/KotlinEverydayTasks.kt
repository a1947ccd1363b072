@file:JvmName("KotlinEverydayTasks")

package dev.weft.benchmarks

import java.util.concurrent.CompletableFuture
import java.util.concurrent.atomic.LongAdder
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.async
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.future.await
import kotlinx.coroutines.future.future
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.Semaphore
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.sync.withPermit
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield

private val APPLICATION = CoroutineScope(SupervisorJob() + Dispatchers.Default)

/** The same dozen bodies as in `EverydayRow`. */
fun runOtherBodies(rounds: Int) {
    val channel = Channel<Int>(1)
    val mutex = Mutex()
    val semaphore = Semaphore(1)
    val bodies = listOf<suspend () -> Any>(
        { "a constant" },
        { listOf(mutex, semaphore) },
        { currentCoroutineContext() },
        { mutex.withLock { 1 } },
        { semaphore.withPermit { 2L } },
        { withTimeout(1.minutes) { 3.0 } },
        { withContext(NonCancellable) { 'c' } },
        { coroutineScope { async { true }.await() } },
        { CompletableFuture.completedFuture(4).await() },
        { withContext(Dispatchers.IO) { Thread.currentThread() } },
        { yield() },
        { channel.send(6).let { channel.receive() } },
    )
    repeat(rounds) { round ->
        runBlocking(Dispatchers.Default) {
            for (body in bodies) {
                launch { body() }
                launch { semaphore.withPermit { yield() } }
            }
        }
        val body = bodies[round % bodies.size]
        runBlocking { body() }
        APPLICATION.future { body() }.get()
    }
}

fun callOnDefault(n: Int): Int = runBlocking(Dispatchers.Default) { n + 1 }

fun callInPlace(n: Int): Int = runBlocking { n + 1 }

fun futureOf(n: Int): CompletableFuture<Int> = APPLICATION.future { n + 1 }

fun blockingTrips(tasks: Int, each: Int): Long = runBlocking(Dispatchers.Default) {
    List(tasks) {
        async {
            var count = 0L
            repeat(each) { count += withContext(Dispatchers.IO) { 1 } }
            count
        }
    }.sumOf { it.await() }
}

fun sharePermits(permits: Int, tasks: Int, each: Int): Long {
    val semaphore = Semaphore(permits)
    runBlocking(Dispatchers.Default) { repeat(tasks) { launch { repeat(each) { semaphore.withPermit { yield() } } } } }
    return semaphore.availablePermits.toLong()
}

/** Each job has a result that its submitter could await, as in the other pools. */
fun workers(workers: Int, bound: Int, jobs: Int): Long {
    val done = LongAdder()
    runBlocking(Dispatchers.Default) {
        val queue = Channel<Pair<suspend () -> Unit, CompletableDeferred<Unit>>>(bound)
        repeat(workers) { launch { for ((job, result) in queue) result.complete(job()) } }
        repeat(jobs) { queue.send(Pair({ done.increment() }, CompletableDeferred())) }
        queue.close()
    }
    return done.sum()
}
