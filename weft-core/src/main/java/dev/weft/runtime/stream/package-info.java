/** What the compiler tells a {@code Source} about its lambdas. The package is exported for that reason alone, and is not API. */
@NullMarked
package dev.weft.runtime.stream;

import org.jspecify.annotations.NullMarked;
