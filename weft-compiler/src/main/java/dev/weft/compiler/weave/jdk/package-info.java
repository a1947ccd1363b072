/** Redirects calls of the JDK's collections, maps, optionals and streams, where they are given a function that suspends. */
@NullMarked
package dev.weft.compiler.weave.jdk;

import org.jspecify.annotations.NullMarked;
