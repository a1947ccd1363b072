/**
 * What woven code links against. It is exported for that reason alone, and is not API: do not call it from source.
 *
 * <p>A {@link dev.weft.runtime.Strand} is one coroutine's stack. While it runs, its variables are ordinary JVM locals.
 * To suspend, it sets a flag and returns, and each method on the way out moves its live values to a {@link
 * dev.weft.runtime.Frame}. To resume, a loop calls those frames one at a time, innermost first.
 */
@NullMarked
package dev.weft.runtime;

import org.jspecify.annotations.NullMarked;
