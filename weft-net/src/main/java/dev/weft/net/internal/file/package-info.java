/** Files whose operations suspend. It uses only {@code internal.util}. */
@NullMarked
package dev.weft.net.internal.file;

import org.jspecify.annotations.NullMarked;
