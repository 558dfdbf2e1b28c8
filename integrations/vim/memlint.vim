" Save as ~/.vim/compiler/memlint.vim, then run :compiler memlint and :make
let current_compiler = "memlint"
CompilerSet makeprg=memlint\ check
CompilerSet errorformat=%f:%l:%c:\ %t%*[a-z]:\ %m,%-G%.%#
