@file:JvmName("KotlinControl")

package dev.weft.benchmarks

private val sum = DeepRecursiveFunction<Int, Long> { n -> if (n == 0) 0L else n + callRecursive(n - 1) }

fun deepSum(depth: Int): Long = sum(depth)

private val add: DeepRecursiveFunction<Int, Long> =
    DeepRecursiveFunction { n -> if (n == 0) 0L else subtract.callRecursive(n - 1) + n }

private val subtract: DeepRecursiveFunction<Int, Long> = DeepRecursiveFunction { n -> add.callRecursive(n - 1) - n }

fun deepAlternation(depth: Int): Long = add(depth)
