@file:JvmName("KotlinLocals")

package dev.weft.benchmarks

import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.coroutineContext
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asContextElement
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

private class Key : CoroutineContext.Key<Local>

private class Local(key: Key, val value: String) : AbstractCoroutineContextElement(key)

private val A = Key()
private val B = Key()
private val C = Key()
private val D = Key()

@Volatile private var fence = 0

fun readFour(rounds: Int): Long =
    runBlocking(Dispatchers.Default + Local(A, "a") + Local(B, "b") + Local(C, "c") + Local(D, "d")) { readAll(rounds) }

private suspend fun readAll(rounds: Int): Long {
    var length = 0L
    repeat(rounds) {
        length += coroutineContext[A]!!.value.length + fence + coroutineContext[B]!!.value.length + fence
        length += coroutineContext[C]!!.value.length + fence + coroutineContext[D]!!.value.length + fence
    }
    return length
}

fun yieldWith(local: ThreadLocal<String>, turns: Int): Long = runBlocking(Dispatchers.Default + local.asContextElement("x")) {
    var length = 0L
    repeat(turns) {
        yield()
        length += local.get().length
    }
    length
}

fun throwThrough(frames: Int, calls: Int, readTrace: Boolean): Long = runBlocking(Dispatchers.Default) {
    var caught = 0L
    repeat(calls) {
        try {
            descend(frames)
        } catch (expected: IllegalStateException) {
            if (!readTrace || expected.stackTrace.isNotEmpty()) caught++
        }
    }
    caught
}

private suspend fun descend(frames: Int): Int {
    if (frames == 1) {
        yield()
        throw IllegalStateException("failed")
    }
    return descend(frames - 1) + 1
}
