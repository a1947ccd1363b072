@file:JvmName("KotlinTasks")

package dev.weft.benchmarks

import java.util.function.LongSupplier
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.cancelChildren
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.selects.select
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock
import kotlinx.coroutines.withTimeout

private val TOKEN = Any()

private fun <T> onDefault(body: suspend CoroutineScope.() -> T): T = runBlocking(Dispatchers.Default, body)

fun pingPong(trips: Int) = onDefault {
    val ping = Channel<Any>()
    val pong = Channel<Any>()
    launch { repeat(trips) { pong.send(ping.receive()) } }
    repeat(trips) {
        ping.send(TOKEN)
        pong.receive()
    }
}

fun pipe(pairs: Int, each: Int, capacity: Int) = onDefault {
    val channel = Channel<Any>(capacity)
    repeat(pairs) {
        launch { repeat(each) { channel.send(TOKEN) } }
        launch { repeat(each) { channel.receive() } }
    }
}

fun selectOver(channels: Int, each: Int, capacity: Int) = onDefault {
    val sources = List(channels) { Channel<Any>(capacity) }
    for (source in sources) launch { repeat(each) { source.send(TOKEN) } }
    repeat(channels * each) { select<Any> { for (source in sources) source.onReceive { it } } }
}

fun skynet(leaves: Int): Long = onDefault { skynet(0, leaves) }

private suspend fun skynet(first: Int, size: Int): Long = if (size == 1) first.toLong() else coroutineScope {
    val part = size / 10
    List(10) { async { skynet(first + it * part, part) } }.sumOf { it.await() }
}

/** Returns what [measure] reports while that many coroutines wait to receive. */
fun parked(tasks: Int, measure: LongSupplier): Long = onDefault {
    val channel = Channel<Any>()
    repeat(tasks) { launch(start = CoroutineStart.UNDISPATCHED) { channel.receive() } }
    measure.asLong.also { coroutineContext.cancelChildren() }
}

fun contend(tasks: Int, each: Int): Long {
    val mutex = Mutex()
    var count = 0L
    onDefault { repeat(tasks) { launch { repeat(each) { mutex.withLock { count++ } } } } }
    return count
}

fun timeouts(count: Int): Long = onDefault {
    var finished = 0L
    repeat(count) { withTimeout(1.minutes) { finished++ } }
    finished
}
