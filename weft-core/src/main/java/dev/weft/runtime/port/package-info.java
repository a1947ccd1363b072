/**
 * How the woven lambda of a generator gets its strand. The package is exported for that reason alone, and is not API: do not call it from source.
 */
@NullMarked
package dev.weft.runtime.port;

import org.jspecify.annotations.NullMarked;
