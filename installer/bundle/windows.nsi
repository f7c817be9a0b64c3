; The Windows installer. It installs for one user, so it needs no administrator.
; build.py defines APP (the folder to install), OUTPUT, ICON, TITLE and VERSION, and FOR_JUDGES for the judge's app.

Unicode true
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode ; Where this NSIS can. Otherwise a 32-bit installer installs the same app.
!endif
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
SetCompressorDictSize 32
Name "${TITLE}"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Storyjudge"

!define PROGRAM "$INSTDIR\Storyjudge.exe"
!define COMMAND_LINE "$INSTDIR\storyjudge-cli.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Storyjudge"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs ${TITLE} ${VERSION} for you alone. It needs no administrator.$\n$\n\
  Afterwards, you can open a packet with a double click."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed FILE
  ${DoWhile} ${FileExists} "${FILE}"
    ClearErrors
    FileOpen $0 "${FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL "Storyjudge is running. Close it, and try again." /SD IDCANCEL IDCANCEL`
      Abort "Storyjudge is running, so nothing was changed."
    ${EndIf}
  ${Loop}
!macroend

; Only what we put there, since someone may keep a project in the folder.
!macro RemoveApp
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "${PROGRAM}"
  Delete "${COMMAND_LINE}"
!macroend

Section
  !ifdef FOR_JUDGES
    ${If} ${FileExists} "${COMMAND_LINE}"
    ${AndIf} ${Cmd} `MessageBox MB_YESNO|MB_DEFBUTTON2 "The full Storyjudge app is installed, and it opens packets \
      too. Replace it with the judge's app?" /SD IDNO IDNO`
      Abort "The full app was kept."
    ${EndIf}
  !endif
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "${COMMAND_LINE}"
  !insertmacro RemoveApp ; An earlier version's libraries must not mix with these.
  SetOutPath "$INSTDIR"
  File /r "${APP}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  WriteRegStr HKCU "${LISTING}" DisplayName "${TITLE}"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  ; The app makes its own shortcut and file association, as its Setup menu does.
  ClearErrors
  ExecWait '"${PROGRAM}" --register'
  ${If} ${Errors}
    MessageBox MB_ICONEXCLAMATION "Storyjudge is installed, but could not be added to the Start menu. \
      Start ${PROGRAM}, and choose Setup, Add to my applications." /SD IDOK
    SetErrorLevel 1
  ${EndIf}
SectionEnd

Section Uninstall
  !insertmacro WaitUntilClosed "${PROGRAM}"
  !insertmacro WaitUntilClosed "${COMMAND_LINE}"
  ExecWait '"${PROGRAM}" --unregister'
  !insertmacro RemoveApp
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
