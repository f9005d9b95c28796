/* Prints the faces that D3DX finds in each .x file named, or its error code. */

#include <d3dx9.h>
#include <stdio.h>

int main(int argc, char **argv) {
    D3DPRESENT_PARAMETERS present = { .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE };
    HWND window = CreateWindowA("static", "", WS_POPUP, 0, 0, 64, 64, NULL, NULL, NULL, NULL);
    IDirect3DDevice9 *device;
    if (FAILED(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0, D3DDEVTYPE_HAL, window,
            D3DCREATE_HARDWARE_VERTEXPROCESSING, &present, &device)))
        return 1;
    for (int n = 1; n < argc; n++) {
        ID3DXMesh *mesh;
        HRESULT result = D3DXLoadMeshFromXA(argv[n], D3DXMESH_SYSTEMMEM, device, NULL, NULL, NULL, NULL, &mesh);
        if (FAILED(result)) printf("%#lx\n", result);
        else printf("%lu\n", mesh->lpVtbl->GetNumFaces(mesh));
    }
    return 0;
}
