@file:JvmName("KotlinGenerators")

package dev.weft.benchmarks

fun count(limit: Long): Iterator<Long> = sequence { for (n in 0 until limit) yield(n) }.iterator()

fun each(words: Array<String>): Iterator<String> = sequence { for (word in words) yield(word) }.iterator()

fun deep(depth: Int, count: Int) = RawGenerator { descend(depth, count) }

private suspend fun RawGenerator.descend(depth: Int, count: Int): Int {
    if (depth > 1) return descend(depth - 1, count) + 1
    for (n in 0 until count) yield(n.toLong())
    return 1
}

fun inOrder(root: Tree) = RawGenerator { walk(root) }

private suspend fun RawGenerator.walk(node: Tree) {
    node.left?.let { walk(it) }
    yield(node.value)
    node.right?.let { walk(it) }
}

fun staticFib(n: Int): Long = RawGenerator { yield(fib(n).toLong()) }.nextLong()

private suspend fun RawGenerator.fib(n: Int): Int {
    if (n < 0) yield(n.toLong())
    return if (n < 2) n else fib(n - 1) + fib(n - 2)
}

fun interfaceFib(n: Int): Long {
    val fib: Fib = Recursive()
    return RawGenerator { yield(fib.of(n, fib, this).toLong()) }.nextLong()
}

private interface Fib {
    suspend fun of(n: Int, self: Fib, out: RawGenerator): Int
}

private class Recursive : Fib {
    override suspend fun of(n: Int, self: Fib, out: RawGenerator): Int {
        if (n < 0) out.yield(n.toLong())
        return if (n < 2) n else self.of(n - 1, self, out) + self.of(n - 2, self, out)
    }
}
