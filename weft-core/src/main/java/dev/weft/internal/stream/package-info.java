/** The inside of {@code Source}. Each operator makes one {@code Producer} from another; see {@code Operators}. */
@NullMarked
package dev.weft.internal.stream;

import org.jspecify.annotations.NullMarked;
