@file:JvmMultifileClass
@file:JvmName("Facade")

package demo

inline fun copiedInPart(action: () -> Int) = action()

inline val String.copiedProperty get() = length + 1

fun plainInPart() = copiedInPart { 1 }
