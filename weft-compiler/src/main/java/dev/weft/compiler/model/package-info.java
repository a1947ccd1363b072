/** What is known of classes and methods, and which of them suspend. */
@NullMarked
package dev.weft.compiler.model;

import org.jspecify.annotations.NullMarked;
