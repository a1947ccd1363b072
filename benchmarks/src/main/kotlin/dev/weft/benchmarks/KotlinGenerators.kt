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

fun nestedInOrder(node: Tree): Sequence<Tree> = sequence {
    node.left?.let { yieldAll(nestedInOrder(it)) }
    yield(node)
    node.right?.let { yieldAll(nestedInOrder(it)) }
}

fun children(node: Tree): Iterator<Tree> = iterator {
    node.left?.let { yield(it) }
    yield(node)
    node.right?.let { yield(it) }
}

fun chain(words: Array<String>): Iterator<String> = trimmed(nonEmpty(each(words)))

private fun nonEmpty(words: Iterator<String>) = iterator { for (word in words) if (word.isNotEmpty()) yield(word) }

@Suppress("PLATFORM_CLASS_MAPPED_TO_KOTLIN")
private fun trimmed(words: Iterator<String>) = iterator<String> {
    for (word in words) yield((word as java.lang.String).trim())
}

fun tokens(text: String): Iterator<String> = iterator {
    var at = 0
    while (at < text.length) {
        val first = text[at]
        val start = at++
        when {
            first == ' ' -> {}
            first.isLetter() -> {
                while (at < text.length && text[at].isLetter()) at++
                yield(text.substring(start, at))
            }
            first.isDigit() -> {
                while (at < text.length && text[at].isDigit()) at++
                yield(text.substring(start, at))
            }
            else -> yield(if (first == '=') "=" else "operator")
        }
    }
}

fun longest() = RawCoroutine<String, String> { first ->
    var longest = first
    while (true) {
        val next = yield(longest)
        if (next.length >= longest.length) longest = next
    }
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
