@file:JvmName("KotlinStreams")
@file:OptIn(ExperimentalCoroutinesApi::class, FlowPreview::class)

package dev.weft.benchmarks

import java.util.concurrent.Flow.Publisher
import java.util.function.Supplier
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.FlowPreview
import kotlinx.coroutines.async
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.*
import kotlinx.coroutines.jdk9.asFlow
import kotlinx.coroutines.jdk9.asPublisher
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

/** Makes all the runs in one coroutine. It is inlined, so that each pipeline has a collector of its own. */
private inline fun sumOf(runs: Int, crossinline pipeline: () -> Flow<Int>): Long =
    runBlocking(Dispatchers.Default) {
        var sum = 0L
        repeat(runs) { pipeline().collect { sum += it } }
        sum
    }

private fun bodyOf(elements: List<Int>) = flow { for (n in elements) emit(n) }

private fun quarter(input: List<Int>, index: Int) = input.subList(index * input.size / 4, (index + 1) * input.size / 4)

fun fiveStages(input: List<Int>, runs: Int) = sumOf(runs) {
    input.asFlow().map { it + 1 }.filter { it % 3 != 0 }.map { it * 2 }.filter { it % 5 != 0 }.take(input.size / 2)
}

fun fiveStagesOfABody(input: List<Int>, runs: Int) = sumOf(runs) {
    bodyOf(input).map { it + 1 }.filter { it % 3 != 0 }.map { it * 2 }.filter { it % 5 != 0 }.take(input.size / 2)
}

private suspend fun lookUp(key: Int): Int {
    if (key < 0) yield()
    return key + 1
}

fun suspendingStages(input: List<Int>, runs: Int) = sumOf(runs) {
    input.asFlow().map { lookUp(it) }.filter { lookUp(it) % 3 != 0 }.map { lookUp(it) }
}

fun flatMapOfLists(input: List<Int>, runs: Int) = sumOf(runs) {
    input.asFlow().flatMapConcat { listOf(it, it, it).asFlow() }
}

fun batches(input: List<Int>, runs: Int) = sumOf(runs) { input.asFlow().chunked(10).map { it[9] } }

fun mergeOfFour(input: List<Int>, runs: Int) = sumOf(runs) { List(4) { quarter(input, it).asFlow() }.merge() }

fun mergeOfBodies(input: List<Int>, runs: Int) = sumOf(runs) { List(4) { bodyOf(quarter(input, it)) }.merge() }

fun zipOfBodies(input: List<Int>, runs: Int) = sumOf(runs) { bodyOf(input).zip(bodyOf(input)) { a, b -> a + b } }

private fun lookUpsOf(elements: List<Int>) = flow { for (n in elements) emit(lookUp(n)) }

fun mergeOfWaitingBodies(input: List<Int>, runs: Int) = sumOf(runs) {
    List(4) { lookUpsOf(quarter(input, it)) }.merge()
}

fun zipOfWaitingBodies(input: List<Int>, runs: Int) = sumOf(runs) {
    lookUpsOf(input).zip(lookUpsOf(input)) { a, b -> a + b }
}

fun zip(input: List<Int>, runs: Int) = sumOf(runs) { input.asFlow().zip(input.asFlow()) { a, b -> a + b } }

fun timeout(input: List<Int>, runs: Int) = sumOf(runs) { input.asFlow().timeout(1.minutes) }

fun buffer(input: List<Int>, runs: Int) = sumOf(runs) { input.asFlow().map { it + 1 }.buffer(64) }

/** Besides the six in the buffer, one call is being awaited and one is waiting to be sent. */
fun mapParallel(input: List<Int>, runs: Int) = sumOf(runs) {
    channelFlow { for (n in input) send(async { n + 1 }) }.buffer(6).map { it.await() }
}

/** A shared flow never ends, so each subscriber waits for the element that is known to be the last. */
fun sharing(input: List<Int>, runs: Int) = sumOf(runs) {
    channelFlow {
        val shared = MutableSharedFlow<Int>(extraBufferCapacity = 64)
        val last = input.last()
        repeat(4) { launch(start = CoroutineStart.UNDISPATCHED) { send(shared.first { it == last }) } }
        for (n in input) shared.emit(n)
    }
}

fun fromPublisher(publishers: Supplier<Publisher<Int>>, runs: Int) = sumOf(runs) {
    publishers.get().asFlow().buffer(256)
}

fun toPublisher(input: List<Int>): Publisher<Int> = input.asFlow().asPublisher(Dispatchers.Default)

private var last: Any? = null

fun otherPipelines(list: List<Int>) = runBlocking(Dispatchers.Default) {
    val listed = list.asFlow()
    val counted = list.indices.asFlow()
    val yielded = flow { for (n in list) emit(n) }
    listed.map { it * 3 }.filter { it > 9 }.collect { last = it }
    yielded.map { "#$it" }.filter { it.length > 2 }.map { it.length }.collect { last = it }
    counted.filter { it % 2 == 0 }.map { it.toLong() }.take(500).collect { last = it }
    listed.map { it / 4 }.distinctUntilChanged().drop(1).collect { last = it }
    yielded.scan(0) { total, n -> total xor n }.takeWhile { it >= 0 }.collect { last = it }
    counted.flatMapConcat { flowOf(it, -it) }.filter { it < 0 }.collect { last = it }
    listed.chunked(3).map { it.size }.take(100).collect { last = it }
    yielded.map { it * 0.5 }.buffer(16).filter { it > 1 }.collect { last = it }
    counted.transform { emit(-it) }.map { it.hashCode() }.collect { last = it }
    listed.take(50).flatMapMerge(2) { n -> (0..2).asFlow().map { it + n } }.collect { last = it }
    yielded.dropWhile { it < 3 }.onEach { ensureActive() }.catch {}.collect { last = it }
    counted.onEach { last = it }.chunked(4).take(20).collect { last = it }
}
