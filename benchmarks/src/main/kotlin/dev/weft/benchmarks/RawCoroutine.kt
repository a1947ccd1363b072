package dev.weft.benchmarks

import kotlin.coroutines.Continuation
import kotlin.coroutines.EmptyCoroutineContext
import kotlin.coroutines.intrinsics.COROUTINE_SUSPENDED
import kotlin.coroutines.intrinsics.startCoroutineUninterceptedOrReturn
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn
import kotlin.coroutines.resume

/** The least that Kotlin needs to trade values with a body: no dispatcher, and no check of how it is used. */
class RawCoroutine<I, O>(private val body: suspend RawCoroutine<I, O>.(I) -> Unit) : Continuation<Unit> {
    private var rest: Continuation<I>? = null
    private var yielded: O? = null

    suspend fun yield(value: O): I = suspendCoroutineUninterceptedOrReturn {
        yielded = value
        rest = it
        COROUTINE_SUSPENDED
    }

    @Suppress("UNCHECKED_CAST")
    fun resume(value: I): O {
        rest?.resume(value) ?: start(value)
        return yielded as O
    }

    private fun start(first: I) {
        suspend { body(first) }.startCoroutineUninterceptedOrReturn(this)
    }

    override val context get() = EmptyCoroutineContext

    override fun resumeWith(result: Result<Unit>) = result.getOrThrow()
}
