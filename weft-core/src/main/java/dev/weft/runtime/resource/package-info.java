/**
 * What woven code calls to shield a suspending {@code close()}. The package is exported for that reason alone, and is not API: do not call it from source.
 */
@NullMarked
package dev.weft.runtime.resource;

import org.jspecify.annotations.NullMarked;
