/**
 * What woven code calls to close generators, to shield a suspending {@code close()}, and to say that nothing shares a
 * generator. The package is exported for that reason alone, and is not API: do not call it from source.
 */
@NullMarked
package dev.weft.runtime.resource;

import org.jspecify.annotations.NullMarked;
