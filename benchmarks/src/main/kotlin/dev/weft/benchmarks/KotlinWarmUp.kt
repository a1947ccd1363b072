@file:JvmName("KotlinWarmUp")

package dev.weft.benchmarks

/** Runs the counterparts of the bodies in `WarmedRow`. */
fun run(words: List<String>): Long {
    val lengths = sequence { for (word in words) yield(word.length) }
    val all = listOf<Sequence<Any>>(
        sequence { yieldAll(words) },
        sequence { yieldAll(lengths) },
        sequence { yield("first"); yield("second") },
        sequence { for (word in words) yield(word.isEmpty()) },
        sequence { for (length in lengths) yield(length.toChar()) },
        sequence { for (i in words.indices.reversed()) yield(words[i]) },
    )
    val numbers = listOf(
        RawGenerator { for (shift in 0 until 40) yield(1L shl shift) },
        RawGenerator { var a = 0L; var b = 1L; while (a < 1_000_000) { yield(a); b += a; a = b - a } },
        RawGenerator { var n = 27L; while (n != 1L) { yield(n); n = if (n % 2 == 0L) n / 2 else 3 * n + 1 } },
    )
    val coroutines = listOf<RawCoroutine<Int, Int>>(
        RawCoroutine { first -> yield(yield(yield(first))) },
        RawCoroutine { first -> yield(first + yield(1) + yield(2)) },
        RawCoroutine { first -> yield(yield(-first) * yield(first)) },
    )
    var seen = 0L
    for (each in all) for (element in each) seen += element.hashCode()
    for (each in numbers) while (each.hasNext()) seen += each.nextLong()
    for (each in coroutines) repeat(3) { seen += each.resume(3) }
    return seen
}
