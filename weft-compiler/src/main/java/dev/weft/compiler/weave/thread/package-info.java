/** Shows the runtime the locks and thread-locals that suspending code uses. */
@NullMarked
package dev.weft.compiler.weave.thread;

import org.jspecify.annotations.NullMarked;
