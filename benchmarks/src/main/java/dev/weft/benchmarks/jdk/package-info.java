/** The JDK's collections and streams, given functions that may suspend. */
@NullMarked
package dev.weft.benchmarks.jdk;

import org.jspecify.annotations.NullMarked;
