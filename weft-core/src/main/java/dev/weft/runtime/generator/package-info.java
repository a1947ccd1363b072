/**
 * What woven code calls where it makes, steps and leaves a generator or a coroutine. The package is exported for that reason alone, and is not API: do not call it from source.
 */
@NullMarked
package dev.weft.runtime.generator;

import org.jspecify.annotations.NullMarked;
