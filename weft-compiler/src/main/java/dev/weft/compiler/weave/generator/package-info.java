/**
 * Makes generators and coroutines faster where they are used. No program can tell whether these stages ran.
 */
@NullMarked
package dev.weft.compiler.weave.generator;

import org.jspecify.annotations.NullMarked;
