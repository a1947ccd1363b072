package dev.weft.benchmarks

import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.intrinsics.COROUTINE_SUSPENDED
import kotlin.coroutines.intrinsics.createCoroutineUnintercepted
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn
import kotlin.coroutines.resume

/** The least that Kotlin needs for a generator: no dispatcher, no boxing, and no check of how it is used. */
class RawGenerator(body: suspend RawGenerator.() -> Unit) : LongIterator(), Continuation<Unit> {
    private var rest = body.createCoroutineUnintercepted(this, this)
    private var value = 0L
    private var holding = false
    private var done = false

    suspend fun yield(element: Long): Unit = suspendCoroutineUninterceptedOrReturn {
        value = element
        holding = true
        rest = it
        COROUTINE_SUSPENDED
    }

    override fun hasNext(): Boolean {
        if (!holding && !done) rest.resume(Unit)
        return holding
    }

    override fun nextLong(): Long {
        if (!hasNext()) throw NoSuchElementException()
        holding = false
        return value
    }

    override val context get() = EmptyCoroutineContext

    override fun resumeWith(result: Result<Unit>) {
        done = true
        result.getOrThrow()
    }
}
