package dev.weft.benchmarks

import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.yield

private interface Layer {
    suspend fun call(n: Int): Int
}

private class Adding(val below: Array<Layer>, val waits: Boolean) : Layer {
    override suspend fun call(n: Int) =
        (if (below.isEmpty()) leaf(n, waits) else below[(n + 0) % 3].call(n + 1)) + 1
}

private class Mixing(val below: Array<Layer>, val waits: Boolean) : Layer {
    override suspend fun call(n: Int) =
        (if (below.isEmpty()) leaf(n, waits) else below[(n + 1) % 3].call(n + 1)) xor 5
}

private class Scaling(val below: Array<Layer>, val waits: Boolean) : Layer {
    override suspend fun call(n: Int) =
        (if (below.isEmpty()) leaf(n, waits) else below[(n + 2) % 3].call(n + 1)) * 3
}

private suspend inline fun leaf(n: Int, waits: Boolean): Int {
    if (waits) yield()
    return n
}

class KotlinLayers(layers: Int, waits: Boolean) {
    private val top = (1..layers).fold(emptyArray<Layer>()) { below, _ ->
        arrayOf(Adding(below, waits), Mixing(below, waits), Scaling(below, waits))
    }

    fun request(requests: Int): Int = runBlocking(Dispatchers.Default) {
        var sum = 0
        for (n in 0 until requests) sum += top[n % 3].call(n)
        sum
    }
}
