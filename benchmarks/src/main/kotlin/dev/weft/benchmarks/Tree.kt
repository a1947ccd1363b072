package dev.weft.benchmarks

/** The tree that every contender walks. */
class Tree private constructor(@JvmField val value: Long) {
    @JvmField var left: Tree? = null
    @JvmField var right: Tree? = null

    companion object {
        @JvmStatic
        fun full(depth: Int): Tree = Tree(depth.toLong()).apply {
            if (depth > 1) {
                left = full(depth - 1)
                right = full(depth - 1)
            }
        }
    }
}
