/** What woven {@code @Durable} methods link against. It is exported for that reason alone, and is not API. */
@NullMarked
package dev.weft.durable.runtime;

import org.jspecify.annotations.NullMarked;
